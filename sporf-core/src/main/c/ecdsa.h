/* ECDSA's two kinds of key, and the signature that they make together. */
#ifndef SPORF_ECDSA_H
#define SPORF_ECDSA_H

#include "modular.h"

enum { SIGNATURE_BYTES = 2 * U256_BYTES, PUBLIC_KEY_BYTES = 1 + 2 * U256_BYTES };

/* The secrets are in Montgomery form and r is plain, so that signing is two multiplications and no conversion. */
struct one_time_key {
    u256 r;
    u256 k_inverse;
};

struct signing_key {
    u256 d;
    uint8_t public_key[PUBLIC_KEY_BYTES];
};

/* Draws each scalar uniformly from 1 to n - 1. False if the kernel gives no randomness. */
bool ecdsa_draw_scalars(u256 *scalars, size_t count);

/* NULL on failure. */
struct signing_key *ecdsa_new_key(void);
void ecdsa_free_key(struct signing_key *key);

/* Writes r ‖ s and erases the one-time key. False if r or s is zero: that is no signature, and must not be shown. */
bool ecdsa_sign(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, struct one_time_key *once,
                const u256 *digest);

/* Signs with a one-time key made on the spot. False if the kernel or libcrypto fails. */
bool ecdsa_sign_in_line(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, const u256 *digest);

#endif
