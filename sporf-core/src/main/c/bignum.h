/* Large numbers for the paper's schemes, by libcrypto. Functions return false or NULL if libcrypto fails. */
#ifndef SPORF_BIGNUM_H
#define SPORF_BIGNUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libcrypto.h"

enum { BIGNUM_MAX_BYTES = 3072 / 8 };

/* Big-endian. Unlike libcrypto's, it is wherever its owner puts it. */
struct number {
    size_t length;
    uint8_t bytes[BIGNUM_MAX_BYTES];
};

extern const struct number NUMBER_ONE;

/* Lends numbers until it is closed, which erases them. NULL may be closed, and lends only NULL. */
BN_CTX *bignum_open(void);
void bignum_close(BN_CTX *numbers);

/* A zero that is marked for libcrypto's constant-time paths. Once one is NULL, so are all later ones. */
BIGNUM *bignum_secret(BN_CTX *numbers);

/* A copy that is marked likewise, made in time that does not show leading zeros. */
BIGNUM *bignum_read(BN_CTX *numbers, const struct number *number);

/* The same as bignum_read, for a number that is no secret. */
BIGNUM *bignum_read_public(BN_CTX *numbers, const struct number *number);

/* Fills the length that out has, with zeros in front. */
bool bignum_write(struct number *out, const BIGNUM *number);

/* factor · base^exponent, modulo an odd modulus that is greater than the factor and the base. out may be the factor. */
bool bignum_times_power(struct number *out, const struct number *factor, const struct number *base,
                        const struct number *exponent, const struct number *modulus);

/* Fills out with a product of two forgotten primes, neither of which is 1 modulo the prime exponent. */
bool bignum_new_modulus(struct number *out, const struct number *exponent);

#endif
