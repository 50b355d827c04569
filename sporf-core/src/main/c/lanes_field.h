/*
 * Arithmetic modulo p on several values at once, one in each lane. No branch and no address depends on a value.
 *
 * It follows lanes_ifma.h, lanes_avx2.h or lanes_64.h. They give the limbs' size; multiply_add, which adds a product to
 * a column and perhaps the next; carry_out, which is all that a column hands on to the next; and small_product, for one
 * that fits in a lane. An element is in Montgomery form with R = 2^(LIMBS·LIMB_BITS), at least 2^260, and is never
 * reduced all the way. With W = 2^LIMB_BITS, it is one of:
 *
 *   tight   every limb below W, the value below 2^257
 *   loose   every limb below 4W, the value below 2^259
 *
 * A loose value times a tight one is below 2^516, so their Montgomery product is below 2^256 + p: tight again.
 */
#include "modular.h"

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)
#define LANE(vector, lane) (((uint64_t *)&(vector))[lane])
#define UNROLLED _Pragma("GCC unroll 18")

enum { TOP = LIMBS - 1, TOP_BITS = 256 - TOP * LIMB_BITS, R_BITS = LIMBS * LIMB_BITS };

typedef struct {
    lanes limb[LIMBS];
} element;

/* Defined here, so that the compiler sees which of their limbs are zero. */
static const u256 PRIME = {{0xffffffffffffffff, 0x00000000ffffffff, 0, 0xffffffff00000001}};
static const u256 P_PLUS_ONE = {{0, 0x0000000100000000, 0, 0xffffffff00000001}};
static const u256 TWO_256_MINUS_P = {{1, 0xffffffff00000000, 0xffffffffffffffff, 0x00000000fffffffe}};

/* Limb i of a. With constant arguments, the compiler works it out. */
static inline __attribute__((always_inline)) uint64_t limb_of(const u256 *a, int i) {
    int word = i * LIMB_BITS / 64, shift = i * LIMB_BITS % 64;
    uint64_t above = shift > 0 && word + 1 < U256_LIMBS ? a->limb[word + 1] << (64 - shift) : 0;
    return (a->limb[word] >> shift | above) & LIMB_MASK;
}

LANES_INLINE lanes broadcast(uint64_t value) {
    return (lanes){0} + value;
}

LANES_INLINE void copy(element *out, const element *a) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        out->limb[i] = a->limb[i];
    }
}

/*
 * Ends column k of a Montgomery product, and carries into the next. As p = -1 mod W, the multiple of p that clears a low
 * column is that column's own low limb, and what it adds to the later ones is that limb times p + 1.
 */
LANES_INLINE void end_column(element *out, lanes factor[LIMBS], column_sum column, lanes *carry,
                             column_sum next_column, int k) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        if (i < k && k - i < LIMBS && limb_of(&P_PLUS_ONE, k - i) != 0) {
            multiply_add(&column, &next_column, factor[i], broadcast(limb_of(&P_PLUS_ONE, k - i)));
        }
    }
    column += *carry;
    *carry = carry_out(column, next_column);
    if (k < LIMBS) {
        factor[k] = (lanes)column & LIMB_MASK;
    } else {
        out->limb[k - LIMBS] = (lanes)column & LIMB_MASK;
    }
}

/* tight = tight · loose / R. A column is written only after the last use of the limb that it may overwrite. */
LANES_TARGET static __attribute__((noinline)) void multiply(element *out, const element *a, const element *b) {
    lanes factor[LIMBS], carry = {0};
    UNROLLED for (int k = 0; k < 2 * LIMBS - 1; k++) {
        column_sum column = {0}, next_column = {0};
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            if (i <= k && k - i < LIMBS) {
                multiply_add(&column, &next_column, a->limb[i], b->limb[k - i]);
            }
        }
        end_column(out, factor, column, &carry, next_column, k);
    }
    out->limb[TOP] = carry;
}

/* tight = tight² / R. Each cross product is made once, and doubled. */
LANES_TARGET static __attribute__((noinline)) void square(element *out, const element *a) {
    lanes factor[LIMBS], carry = {0};
    UNROLLED for (int k = 0; k < 2 * LIMBS - 1; k++) {
        column_sum column = {0}, next_column = {0};
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            if (2 * i < k && k - i < LIMBS) {
                multiply_add(&column, &next_column, a->limb[i], a->limb[k - i]);
            }
        }
        column += column;
        next_column += next_column;
        if (k % 2 == 0) {
            multiply_add(&column, &next_column, a->limb[k / 2], a->limb[k / 2]);
        }
        end_column(out, factor, column, &carry, next_column, k);
    }
    out->limb[TOP] = carry;
}

/* Limb i of 4p, written so that it is below 2W and no less than limb i of any tight value. */
static inline __attribute__((always_inline)) uint64_t four_p(int i) {
    uint64_t from_below = i == 0 ? 0 : limb_of(&PRIME, i - 1) >> (LIMB_BITS - 2);
    uint64_t plain = (limb_of(&PRIME, i) << 2 & LIMB_MASK) | from_below;
    /* Each limb but the top one borrows W from the next. */
    return plain + (i < TOP ? LIMB_MASK + 1 : 0) - (i > 0 ? 1 : 0);
}

/* a + 4p - b, for a tight b. That adds less than 2W to each limb of a, and less than 2^258 to its value. */
LANES_INLINE void subtract(element *out, const element *a, const element *b) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        out->limb[i] = a->limb[i] + four_p(i) - b->limb[i];
    }
}

/* 4p - a in the lanes where the mask is set, for a tight a. Its limbs are below 2W, and its value is at most 4p. */
LANES_INLINE void negate_where(element *a, lanes mask) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        a->limb[i] ^= (a->limb[i] ^ (four_p(i) - a->limb[i])) & mask;
    }
}

LANES_INLINE void carry_limbs(element *a) {
    UNROLLED for (int i = 0; i < TOP; i++) {
        a->limb[i + 1] += a->limb[i] >> LIMB_BITS;
        a->limb[i] &= LIMB_MASK;
    }
}

/* a - b as a loose operand for multiply. */
LANES_INLINE void difference(element *out, const element *a, const element *b) {
    subtract(out, a, b);
    if (!MULTIPLIES_LOOSE_LIMBS) {
        carry_limbs(out);
    }
}

/* Makes tight a value below 2^260 with limbs below 8W: what stands above bit 256 comes back in times 2^256 - p. */
LANES_INLINE void tighten(element *a) {
    lanes excess = a->limb[TOP] >> TOP_BITS;
    a->limb[TOP] &= (UINT64_C(1) << TOP_BITS) - 1;
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        if (limb_of(&TWO_256_MINUS_P, i) != 0) {
            a->limb[i] += small_product(excess, limb_of(&TWO_256_MINUS_P, i));
        }
    }
    carry_limbs(a);
}

/* From the Montgomery form of modular.h, whose R is 2^256, to this file's. */
static void widen_form(u256 *a) {
    for (int bit = 256; bit < R_BITS; bit++) {
        mod_add(a, a, a, &P256_FIELD);
    }
}

/* Writes each lane's plain value, below p. */
LANES_TARGET static void to_plain(u256 out[LANES], const element *a) {
    /* Divided by R, a tight value is at most p, and so fits in 256 bits. */
    element plain = {{broadcast(1)}};
    multiply(&plain, a, &plain);
    lanes words[U256_LIMBS + 1] = {0};
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        int word = i * LIMB_BITS / 64, shift = i * LIMB_BITS % 64;
        words[word] |= plain.limb[i] << shift;
        words[word + 1] |= plain.limb[i] >> 1 >> (63 - shift);
    }
    for (int lane = 0; lane < LANES; lane++) {
        out[lane] = (u256){{LANE(words[0], lane), LANE(words[1], lane), LANE(words[2], lane), LANE(words[3], lane)}};
        mod_reduce(&out[lane], &out[lane], &P256_FIELD);
    }
}

/* tight = 1 / tight. The lanes share one inversion by modular.h, so none may be zero. */
LANES_TARGET static void invert(element *out, const element *a) {
    u256 values[LANES], scratch[LANES];
    to_plain(values, a);
    mont_invert_all(values, scratch, LANES, &P256_FIELD);
    for (int lane = 0; lane < LANES; lane++) {
        widen_form(&values[lane]);
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            LANE(out->limb[i], lane) = limb_of(&values[lane], i);
        }
    }
}
