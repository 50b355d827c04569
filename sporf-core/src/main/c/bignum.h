/* Large numbers for the paper's schemes, by libcrypto. Functions return false or NULL if libcrypto fails. */
#ifndef SPORF_BIGNUM_H
#define SPORF_BIGNUM_H

#include <openssl/bn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BIGNUM_MAX_BYTES = 3072 / 8 };

/* Lends numbers until it is closed, which erases them. NULL may be closed, and lends only NULL. */
BN_CTX *bignum_open(void);
void bignum_close(BN_CTX *numbers);

/* A zero that is marked for libcrypto's constant-time paths. Once one is NULL, so are all later ones. */
BIGNUM *bignum_secret(BN_CTX *numbers);

/* Big-endian, in time that does not show leading zeros. */
bool bignum_read(BIGNUM *out, const uint8_t *bytes, size_t length);

/* factor · base^exponent, modulo an odd modulus that is greater than the factor and the base. */
bool bignum_times_power(BIGNUM *out, const BIGNUM *factor, const BIGNUM *base, const BIGNUM *exponent,
                        const BIGNUM *modulus, BN_CTX *numbers);

/* A product of two primes, neither of which is 1 modulo the prime exponent. They go when numbers is closed. */
bool bignum_new_modulus(BIGNUM *out, int bits, const BIGNUM *exponent, BN_CTX *numbers);

#endif
