/* SHA-256 and its HMAC. They keep their state on the stack, and no branch or address depends on the data. */
#ifndef SPORF_HMAC_H
#define SPORF_HMAC_H

#include <stddef.h>
#include <stdint.h>

enum { SHA256_BYTES = 32, SHA256_BLOCK_BYTES = 64, HMAC_BYTES = SHA256_BYTES };

struct sha256 {
    uint32_t words[8];
    uint8_t block[SHA256_BLOCK_BYTES];
    uint64_t length;
};

void sha256_start(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *data, size_t length);

/* Erases the state. */
void sha256_finish(struct sha256 *hash, void *out);

/* The key and the result have HMAC_BYTES each. */
void hmac_sha256(void *out, const void *key, const void *message, size_t length);

#endif
