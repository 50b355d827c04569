/* For SHA256_CTX, which OpenSSL 3 deprecates in favour of contexts that it allocates. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "hmac.h"

#include <openssl/sha.h>
#include <stdint.h>

#include "secret.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

static void hash_after_key(void *out, const uint8_t *key, uint8_t pad, const void *message, size_t length) {
    uint8_t block[SHA256_CBLOCK];
    for (size_t i = 0; i < sizeof block; i++) {
        block[i] = (i < HMAC_BYTES ? key[i] : 0) ^ pad;
    }
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, block, sizeof block);
    SHA256_Update(&state, message, length);
    SHA256_Final(out, &state);
    secret_erase(block, sizeof block);
    secret_erase(&state, sizeof state);
}

void hmac_sha256(void *out, const void *key, const void *message, size_t length) {
    hash_after_key(out, key, INNER_PAD, message, length);
    hash_after_key(out, key, OUTER_PAD, out, HMAC_BYTES);
}
