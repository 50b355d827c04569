/* Eight lanes of AVX-512 IFMA. A field element is five limbs of 52 bits. lanes_field.h says what is needed here. */
#include <immintrin.h>
#include <stdalign.h>
#include <stdint.h>

#ifndef LANES_TARGET
#define LANES_TARGET __attribute__((target("avx512f,avx512ifma")))
#endif
#define LANES_INLINE static inline __attribute__((always_inline)) LANES_TARGET

enum { LANES = 8, LIMBS = 5, LIMB_BITS = 52 };

/* The multiplier reads 52 bits of a limb, so there is no room for a carry. */
enum { MULTIPLIES_LOOSE_LIMBS = 0 };

enum { WINDOW_BITS = 6, WINDOW_POINTS = 1 << (WINDOW_BITS - 1), LOOK_UPS_AT_ONCE = 2 };

typedef uint64_t lanes __attribute__((vector_size(64)));
typedef lanes column_sum;

/* Outside a LANES_TARGET function, GCC takes alignas(lanes) to mean 16. */
struct row {
    alignas(sizeof(lanes)) uint64_t limb[2 * LIMBS][WINDOW_POINTS];
};

static inline bool lanes_supported(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
}

LANES_INLINE void multiply_add(lanes *column, lanes *next_column, lanes a, lanes b) {
    *column = (lanes)_mm512_madd52lo_epu64((__m512i)*column, (__m512i)a, (__m512i)b);
    *next_column = (lanes)_mm512_madd52hi_epu64((__m512i)*next_column, (__m512i)a, (__m512i)b);
}

LANES_INLINE lanes carry_out(lanes column, lanes next_column) {
    return next_column + (column >> LIMB_BITS);
}

LANES_INLINE lanes small_product(lanes small, uint64_t limb) {
    lanes low = {0}, high = {0};
    multiply_add(&low, &high, small, (lanes){0} + limb);
    return low + (high << LIMB_BITS);
}

static inline void row_store(struct row *row, int index, const uint64_t limbs[2 * LIMBS]) {
    for (int i = 0; i < 2 * LIMBS; i++) {
        row->limb[i][index] = limbs[i];
    }
}

/* A permute picks among 16 entries by the low four bits of the index, and the fifth bit picks the half. */
LANES_INLINE lanes pick(const uint64_t limbs[32], lanes index) {
    const __m512i *entries = (const __m512i *)limbs;
    lanes low = (lanes)_mm512_permutex2var_epi64(entries[0], (__m512i)index, entries[1]);
    lanes high = (lanes)_mm512_permutex2var_epi64(entries[2], (__m512i)index, entries[3]);
    return low ^ ((low ^ high) & -(index >> 4));
}

LANES_INLINE void look_up(lanes found[][2 * LIMBS], const struct row *row, const lanes index[]) {
    _Pragma("GCC unroll 10") for (int i = 0; i < 2 * LIMBS; i++) {
        found[0][i] = pick(row->limb[i], index[0]);
        found[1][i] = pick(row->limb[i], index[1]);
    }
}
