/* ECDSA's two kinds of key, and the signature that they make together. */
#ifndef SPORF_ECDSA_H
#define SPORF_ECDSA_H

#include "point.h"

enum { SIGNATURE_BYTES = 2 * U256_BYTES };

/* The secrets are in Montgomery form and r is plain, so that signing is two multiplications and no conversion. */
struct one_time_key {
    u256 r;
    u256 k_inverse;
};

struct signing_key {
    u256 d;
};

/* Draws each scalar uniformly from 1 to n - 1. False if the kernel gives no randomness. */
bool ecdsa_draw_scalars(u256 *scalars, size_t count);

/* False if the kernel gives no randomness. */
bool ecdsa_make_key(struct signing_key *key, uint8_t public_key[POINT_BYTES]);

/* Writes r ‖ s and erases the one-time key. False if r or s is zero: that is no signature, and must not be shown. */
bool ecdsa_sign(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, struct one_time_key *once,
                const u256 *digest);

/* Signs with a one-time key made on the spot. False if the kernel gives no randomness. */
bool ecdsa_sign_in_line(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, const u256 *digest);

#endif
