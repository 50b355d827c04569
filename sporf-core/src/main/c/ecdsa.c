#include "ecdsa.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "curve.h"
#include "secret.h"

enum { UNCOMPRESSED_POINT = 0x04 };

/* By rejection, since reducing would bias them. One draw in 2^32 is rejected, and tells nothing about the next. */
bool ecdsa_draw_scalars(u256 *scalars, size_t count) {
    bool ok = secret_random(scalars, count * sizeof *scalars);
    for (size_t i = 0; i < count; i++) {
        while (ok && !mod_is_unit(&scalars[i], &P256_ORDER)) {
            ok = secret_random(&scalars[i], sizeof *scalars);
        }
    }
    return ok;
}

struct signing_key *ecdsa_new_key(void) {
    struct signing_key *key = secret_allocate(sizeof *key);
    if (key == NULL) {
        return NULL;
    }
    u256 x, y;
    if (!ecdsa_draw_scalars(&key->d, 1) || !curve_multiply(&x, &y, &key->d)) {
        ecdsa_free_key(key);
        return NULL;
    }
    mont_from_plain(&key->d, &key->d, &P256_ORDER);
    key->public_key[0] = UNCOMPRESSED_POINT;
    u256_to_bytes(key->public_key + 1, &x);
    u256_to_bytes(key->public_key + 1 + U256_BYTES, &y);
    return key;
}

void ecdsa_free_key(struct signing_key *key) {
    secret_free(key, sizeof *key);
}

bool ecdsa_sign(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, struct one_time_key *once,
                const u256 *digest) {
    u256 z, s; /* s holds r·d, which is secret, until the last step overwrites it. */
    mod_reduce(&z, digest, &P256_ORDER);
    mont_multiply(&s, &once->r, &key->d, &P256_ORDER);
    mod_add(&s, &s, &z, &P256_ORDER);
    mont_multiply(&s, &s, &once->k_inverse, &P256_ORDER);

    u256_to_bytes(signature, &once->r);
    u256_to_bytes(signature + U256_BYTES, &s);
    bool valid = !u256_is_zero(&once->r) & !u256_is_zero(&s);
    secret_erase(once, sizeof *once);
    return valid;
}

/* k = HMAC(d, randomness ‖ z), by rejection. Clones that share their randomness share k only for the same signature. */
static bool draw_hedged(u256 *k, const struct signing_key *key, const u256 *digest) {
    struct {
        u256 randomness, digest;
    } input = {.digest = *digest};
    bool ok;
    do {
        ok = secret_random(&input.randomness, sizeof input.randomness) &&
             HMAC(EVP_sha256(), &key->d, sizeof key->d, (const uint8_t *)&input, sizeof input, (uint8_t *)k, NULL);
    } while (ok && !mod_is_unit(k, &P256_ORDER));
    secret_erase(&input, sizeof input);
    return ok;
}

static bool make_one_time_key(struct one_time_key *once, const struct signing_key *key, const u256 *digest) {
    u256 k, x, y;
    bool ok = draw_hedged(&k, key, digest) && curve_multiply(&x, &y, &k);
    if (ok) {
        mod_reduce(&once->r, &x, &P256_ORDER);
        mont_from_plain(&k, &k, &P256_ORDER);
        mont_invert(&once->k_inverse, &k, &P256_ORDER);
    }
    secret_erase(&k, sizeof k);
    return ok;
}

bool ecdsa_sign_in_line(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, const u256 *digest) {
    struct one_time_key once;
    while (make_one_time_key(&once, key, digest)) {
        if (ecdsa_sign(signature, key, &once, digest)) {
            return true;
        }
    }
    return false;
}
