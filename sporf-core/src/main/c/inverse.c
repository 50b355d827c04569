/*
 * Inversion by the division steps of Bernstein and Yang ("Fast constant-time gcd computation and modular inversion",
 * 2019). From f = m and g = a, the steps bring g to 0 and f to ±1, while f = d·a and g = e·a hold modulo m. With δ
 * starting at 1/2, 590 steps suffice for 256 bits. A round works out 60 of them from the lowest digits alone.
 */
#include "modular.h"

enum { DIGITS = 5, DIGIT_BITS = 60, ROUNDS = 10 };

#define DIGIT_MASK ((UINT64_C(1) << DIGIT_BITS) - 1)
#define EACH_DIGIT(i) _Pragma("GCC unroll 5") for (int i = 0; i < DIGITS; i++)

/* Only the top digit may be negative. */
typedef struct {
    int64_t digit[DIGITS];
} integer;

/* 2^60 times a new f or g, in terms of the old. The two sizes add up to at most 2^60. */
struct mix {
    int64_t of_f, of_g;
};

static integer integer_of(const u256 *a) {
    integer out;
    EACH_DIGIT(i) {
        uint64_t below = i == 0 ? 0 : a->limb[i - 1] >> (64 - 4 * i);
        uint64_t own = i == U256_LIMBS ? 0 : a->limb[i] << 4 * i;
        out.digit[i] = (int64_t)((own | below) & DIGIT_MASK);
    }
    return out;
}

/* A run of steps keeps a number's low bits and its mix in three fields of one word, and works on all at once. */
enum { RUN_STEPS = 15, FIELD_BITS = 20 };

static inline int64_t packed(uint64_t number, int field) {
    return (int64_t)(number % (1 << RUN_STEPS)) + (INT64_C(1) << (field * FIELD_BITS + RUN_STEPS));
}

/* No field's size passes 2^15, so rounding drops those below, whatever their signs. */
static inline struct mix unpacked(int64_t word) {
    const int64_t half = 1 << (FIELD_BITS - 1);
    int64_t both = (word + half) >> FIELD_BITS, of_g = (both + half) >> FIELD_BITS;
    return (struct mix){.of_f = both - of_g * (1 << FIELD_BITS), .of_g = of_g};
}

static inline uint64_t low_word(struct mix mix, uint64_t f, uint64_t g) {
    return (uint64_t)mix.of_f * f + (uint64_t)mix.of_g * g;
}

static inline struct mix composed(struct mix mix, struct mix f, struct mix g) {
    return (struct mix){mix.of_f * f.of_f + mix.of_g * g.of_f, mix.of_f * f.of_g + mix.of_g * g.of_g};
}

/*
 * If g is odd and δ > 0, a step makes (δ, f, g) into (1 - δ, g, (g - f)/2). Otherwise it adds 1 to δ, adds f to an odd
 * g, and halves g. What is kept of δ is the whole number -δ - 1/2, whose sign bit says that δ > 0.
 */
static int64_t take_steps(struct mix *new_f, struct mix *new_g, int64_t kept_delta, uint64_t low_f, uint64_t low_g) {
    *new_f = (struct mix){.of_f = 1};
    *new_g = (struct mix){.of_g = 1};
    for (int run = 0; run < DIGIT_BITS / RUN_STEPS; run++) {
        int64_t f = packed(low_f, 1), g = packed(low_g, 2);
        _Pragma("GCC unroll 15") for (int step = 0; step < RUN_STEPS; step++) {
            int64_t positive = (int64_t)opaque((uint64_t)(kept_delta >> 63)), odd = (int64_t)opaque(0 - (g & 1));
            int64_t swap = positive & odd, sum = g + (((f ^ positive) - positive) & odd);
            f ^= (f ^ g) & swap;
            g = sum >> 1;
            kept_delta = (kept_delta ^ swap) - 1;
        }
        struct mix run_f = unpacked(f), run_g = unpacked(g), old_f = *new_f;
        uint64_t old_low_f = low_f;
        low_f = low_word(run_f, old_low_f, low_g) >> RUN_STEPS;
        low_g = low_word(run_g, old_low_f, low_g) >> RUN_STEPS;
        *new_f = composed(run_f, old_f, *new_g);
        *new_g = composed(run_g, old_f, *new_g);
    }
    return kept_delta;
}

/* (mix of a and b + multiple·m) / 2^60, which must be whole. */
static inline __attribute__((always_inline)) integer mixed(struct mix mix, const integer *a, const integer *b,
                                                           int64_t multiple, const integer *m) {
    integer out;
    __int128 sum = 0;
    EACH_DIGIT(i) {
        sum += (__int128)mix.of_f * a->digit[i] + (__int128)mix.of_g * b->digit[i] + (__int128)multiple * m->digit[i];
        if (i > 0) {
            out.digit[i - 1] = (int64_t)((uint64_t)sum & DIGIT_MASK);
        }
        sum >>= DIGIT_BITS;
    }
    out.digit[DIGITS - 1] = (int64_t)sum;
    return out;
}

/* The same modulo m. The result's size is less than the larger operand's plus m. */
static integer mixed_modulo(struct mix mix, const integer *d, const integer *e, const integer *m,
                            uint64_t minus_inverse) {
    uint64_t lowest = low_word(mix, (uint64_t)d->digit[0], (uint64_t)e->digit[0]);
    return mixed(mix, d, e, (int64_t)(lowest * minus_inverse & DIGIT_MASK), m);
}

/* The Montgomery form of sign·d, for a d whose size is below 16m. */
static void form_of(u256 *out, const integer *d, int64_t sign, const integer *m, const struct modulus *mod) {
    uint64_t digit[DIGITS];
    __int128 sum = 0;
    EACH_DIGIT(i) {
        sum += (__int128)sign * d->digit[i] + (__int128)16 * m->digit[i];
        digit[i] = (uint64_t)sum & DIGIT_MASK;
        sum >>= DIGIT_BITS;
    }
    u256 low, high = {{digit[U256_LIMBS] >> 4 * U256_LIMBS}};
    for (int i = 0; i < U256_LIMBS; i++) {
        low.limb[i] = digit[i] >> 4 * i | digit[i + 1] << (DIGIT_BITS - 4 * i);
    }
    mont_from_plain(&low, &low, mod);
    mont_from_plain(&high, &high, mod);
    mont_from_plain(&high, &high, mod);
    mod_add(out, &low, &high, mod);
}

void mont_invert_plain(u256 *out, const u256 *a, const struct modulus *mod) {
    integer m = integer_of(&mod->m), f = m, g = integer_of(a), d = {{0}}, e = {{1}};
    int64_t kept_delta = -1;
    for (int round = 0; round < ROUNDS; round++) {
        struct mix new_f, new_g;
        kept_delta = take_steps(&new_f, &new_g, kept_delta, (uint64_t)f.digit[0], (uint64_t)g.digit[0]);
        integer old_f = f, old_d = d;
        f = mixed(new_f, &old_f, &g, 0, &m);
        g = mixed(new_g, &old_f, &g, 0, &m);
        d = mixed_modulo(new_f, &old_d, &e, &m, mod->minus_inverse);
        e = mixed_modulo(new_g, &old_d, &e, &m, mod->minus_inverse);
    }
    form_of(out, &d, (int64_t)opaque((uint64_t)(f.digit[DIGITS - 1] >> 63 | 1)), &m, mod);
}

void mont_invert(u256 *out, const u256 *a, const struct modulus *mod) {
    mont_invert_plain(out, a, mod);
    mont_from_plain(out, out, mod);
}

/* Montgomery's trick: invert the product of all, then peel off one factor at a time. */
void mont_invert_all(u256 *values, u256 *scratch, size_t count, const struct modulus *mod) {
    u256 *products = scratch;
    products[0] = values[0];
    for (size_t i = 1; i < count; i++) {
        mont_multiply(&products[i], &products[i - 1], &values[i], mod);
    }
    u256 *inverse = &products[count - 1];
    mont_invert_plain(inverse, inverse, mod);
    for (size_t i = count - 1; i > 0; i--) {
        u256 *result = &products[i - 1];
        mont_multiply(result, result, inverse, mod);
        mont_multiply(inverse, inverse, &values[i], mod);
        values[i] = *result;
    }
    values[0] = *inverse;
}
