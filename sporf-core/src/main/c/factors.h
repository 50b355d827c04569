/* The safe primes of a many-times key, and roots modulo their product. Only read once made, so threads share it. */
#ifndef SPORF_FACTORS_H
#define SPORF_FACTORS_H

#include "bignum.h"

/* libcrypto has copies only for the length of a call. */
struct factors {
    struct number p, q;
    struct number q_inverse; /* modulo p */
};

/* Searches for two distinct safe primes whose product fills the modulus's length. False if libcrypto fails. */
bool factors_generate(struct factors *factors, struct number *modulus);

/* Copies two distinct primes of one length. */
bool factors_of(struct factors *factors, struct number *modulus, const struct number *p, const struct number *q);

/* a^(1/e), verified. False if e has no inverse, the result is wrong, or libcrypto fails. */
bool factors_root(struct number *out, const struct factors *factors, const struct number *a, const struct number *e);

#endif
