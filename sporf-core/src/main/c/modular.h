/*
 * Fixed-width arithmetic modulo P-256's two primes. No branch and no address depends on a value.
 *
 * The Montgomery form of a is a·R mod m, with R = 2^256. Operands are below the modulus unless stated, and a result
 * may overwrite an operand.
 */
#ifndef SPORF_MODULAR_H
#define SPORF_MODULAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { U256_LIMBS = 4, U256_BYTES = 32 };

/* The least significant limb comes first. */
typedef struct {
    uint64_t limb[U256_LIMBS];
} u256;

struct modulus {
    u256 m;
    u256 r_squared;
    uint64_t minus_inverse; /* -1/m mod 2^64 */
};

extern const struct modulus P256_ORDER; /* n, for scalars */
extern const struct modulus P256_FIELD; /* p, for coordinates */

/* Hides that a mask has only two values, so that the compiler cannot turn its use into a branch. */
static inline uint64_t opaque(uint64_t mask) {
    __asm__("" : "+r"(mask));
    return mask;
}

/* Any other odd modulus, given R² modulo it. */
struct modulus mod_of(const u256 *m, const u256 *r_squared);

/* Bytes are big-endian. */
void u256_from_bytes(u256 *out, const uint8_t bytes[U256_BYTES]);
void u256_to_bytes(uint8_t bytes[U256_BYTES], const u256 *a);
bool u256_is_zero(const u256 *a);

/* Copies a if the flag is 1, and leaves out as it is if the flag is 0. */
void u256_copy_if(u256 *out, const u256 *a, uint64_t flag);

/* Whether 0 < a < m, for any a. */
bool mod_is_unit(const u256 *a, const struct modulus *mod);

/* a mod m, for any a below 2m. With P-256's primes, that is any a. */
void mod_reduce(u256 *out, const u256 *a, const struct modulus *mod);
void mod_add(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod);
void mod_subtract(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod);

/* a·b/R, for any a. So a plain value times a Montgomery form is a plain product. */
void mont_multiply(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod);
void mont_from_plain(u256 *out, const u256 *a, const struct modulus *mod);

/* The Montgomery form of 1/a, from a plain a. Zero stays zero. Leaves secrets on the stack. */
void mont_invert_plain(u256 *out, const u256 *a, const struct modulus *mod);

/* From and to Montgomery form. */
void mont_invert(u256 *out, const u256 *a, const struct modulus *mod);

/*
 * Replaces one or more plain, non-zero values by the Montgomery forms of their inverses, with one inversion. Leaves
 * secrets in scratch, which is as long.
 */
void mont_invert_all(u256 *values, u256 *scratch, size_t count, const struct modulus *mod);

#endif
