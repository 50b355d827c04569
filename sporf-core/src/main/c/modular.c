#include "modular.h"

#include <string.h>

typedef unsigned __int128 u128;

/* Unrolled, the limbs stay in registers. */
#define EACH_LIMB(i) _Pragma("GCC unroll 4") for (int i = 0; i < U256_LIMBS; i++)

const struct modulus P256_ORDER = {
    .m = {{0xf3b9cac2fc632551, 0xbce6faada7179e84, 0xffffffffffffffff, 0xffffffff00000000}},
    .r_squared = {{0x83244c95be79eea2, 0x4699799c49bd6fa6, 0x2845b2392b6bec59, 0x66e12d94f3d95620}},
    .minus_inverse = 0xccd1c8aaee00bc4f,
};

const struct modulus P256_FIELD = {
    .m = {{0xffffffffffffffff, 0x00000000ffffffff, 0x0000000000000000, 0xffffffff00000001}},
    .r_squared = {{0x0000000000000003, 0xfffffffbffffffff, 0xfffffffffffffffe, 0x00000004fffffffd}},
    .minus_inverse = 1,
};

/* Returns the low half of a·b + c + carry, and carries the high half. */
static inline uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry) {
    u128 sum = (u128)a * b + c + *carry;
    *carry = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
}

static inline uint64_t add(uint64_t a, uint64_t b, uint64_t *carry) {
    return multiply_add(a, 1, b, carry);
}

/* Returns the borrow: 1 if a < b, else 0. */
static inline uint64_t subtract(u256 *out, const u256 *a, const u256 *b) {
    uint64_t borrow = 0;
    EACH_LIMB(i) {
        u128 difference = (u128)a->limb[i] - b->limb[i] - borrow;
        out->limb[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 64) & 1;
    }
    return borrow;
}

/* Reduces top·2^256 + a, which is below 2m. */
static inline void reduce_once(u256 *out, const u256 *a, uint64_t top, const struct modulus *mod) {
    u256 less;
    uint64_t borrow = subtract(&less, a, &mod->m);
    uint64_t keep = opaque(0 - (borrow & ~top));
    EACH_LIMB(i) {
        out->limb[i] = (a->limb[i] & keep) | (less.limb[i] & ~keep);
    }
}

static inline uint64_t big_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : __builtin_bswap64(word);
}

void u256_from_bytes(u256 *out, const uint8_t bytes[U256_BYTES]) {
    EACH_LIMB(i) {
        uint64_t word;
        memcpy(&word, bytes + sizeof word * i, sizeof word);
        out->limb[U256_LIMBS - 1 - i] = big_endian(word);
    }
}

void u256_to_bytes(uint8_t bytes[U256_BYTES], const u256 *a) {
    EACH_LIMB(i) {
        uint64_t word = big_endian(a->limb[U256_LIMBS - 1 - i]);
        memcpy(bytes + sizeof word * i, &word, sizeof word);
    }
}

bool u256_is_zero(const u256 *a) {
    return (a->limb[0] | a->limb[1] | a->limb[2] | a->limb[3]) == 0;
}

void u256_copy_if(u256 *out, const u256 *a, uint64_t flag) {
    uint64_t mask = opaque(0 - flag);
    EACH_LIMB(i) {
        out->limb[i] ^= (out->limb[i] ^ a->limb[i]) & mask;
    }
}

bool mod_is_unit(const u256 *a, const struct modulus *mod) {
    u256 unused;
    return subtract(&unused, a, &mod->m) & !u256_is_zero(a);
}

void mod_reduce(u256 *out, const u256 *a, const struct modulus *mod) {
    reduce_once(out, a, 0, mod);
}

void mod_add(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod) {
    u256 sum;
    uint64_t carry = 0;
    EACH_LIMB(i) {
        sum.limb[i] = add(a->limb[i], b->limb[i], &carry);
    }
    reduce_once(out, &sum, carry, mod);
}

void mod_subtract(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod) {
    uint64_t wrapped = opaque(0 - subtract(out, a, b));
    uint64_t carry = 0;
    EACH_LIMB(i) {
        out->limb[i] = add(out->limb[i], mod->m.limb[i] & wrapped, &carry);
    }
}

/* For each limb of b: add a times it, add the multiple of m that clears the low limb, and drop that limb. */
void mont_multiply(u256 *out, const u256 *a, const u256 *b, const struct modulus *mod) {
    u256 sum = {{0}};
    uint64_t top = 0;
    EACH_LIMB(i) {
        uint64_t product_carry = 0;
        EACH_LIMB(j) {
            sum.limb[j] = multiply_add(a->limb[j], b->limb[i], sum.limb[j], &product_carry);
        }
        uint64_t factor = sum.limb[0] * mod->minus_inverse;
        uint64_t reduction_carry = 0;
        EACH_LIMB(j) {
            sum.limb[j] = multiply_add(mod->m.limb[j], factor, sum.limb[j], &reduction_carry);
        }
        sum = (u256){{sum.limb[1], sum.limb[2], sum.limb[3], add(product_carry, reduction_carry, &top)}};
    }
    reduce_once(out, &sum, top, mod);
}

/* Newton's method doubles the right bits of 1/m at each step. */
struct modulus mod_of(const u256 *m, const u256 *r_squared) {
    uint64_t inverse = 1;
    for (int right = 1; right < 64; right *= 2) {
        inverse *= 2 - m->limb[0] * inverse;
    }
    return (struct modulus){.m = *m, .r_squared = *r_squared, .minus_inverse = 0 - inverse};
}

void mont_from_plain(u256 *out, const u256 *a, const struct modulus *mod) {
    mont_multiply(out, a, &mod->r_squared, mod);
}
