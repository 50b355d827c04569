/* The safe primes of a many-times key, and roots modulo their product. Only read once made, so threads share it. */
#ifndef SPORF_FACTORS_H
#define SPORF_FACTORS_H

#include "bignum.h"

struct factors;

/* Searches for two distinct safe primes. NULL if libcrypto fails. */
struct factors *factors_generate(int modulus_bits, BN_CTX *numbers);

/* Copies two distinct primes of one length. */
struct factors *factors_of(const BIGNUM *p, const BIGNUM *q, BN_CTX *numbers);

const BIGNUM *factors_modulus(const struct factors *factors);

/* a^(1/e), which the caller must verify before releasing. False if e has no inverse, or libcrypto fails. */
bool factors_root(BIGNUM *out, const struct factors *factors, const BIGNUM *a, const BIGNUM *e, BN_CTX *numbers);

/* Erases and frees. */
void factors_free(struct factors *factors);

#endif
