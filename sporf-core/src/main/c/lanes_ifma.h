/* Eight lanes of AVX-512 IFMA. A field element is five limbs of 52 bits. lanes_field.h says what is needed here. */
#include <immintrin.h>
#include <stdint.h>

#ifndef LANES_TARGET
#define LANES_TARGET __attribute__((target("avx512f,avx512ifma")))
#endif
#define LANES_INLINE static inline __attribute__((always_inline)) LANES_TARGET

enum { LANES = 8, LIMBS = 5, LIMB_BITS = 52 };

/* The multiplier reads 52 bits of a limb, so there is no room for a carry. */
enum { MULTIPLIES_LOOSE_LIMBS = 0 };

typedef uint64_t lanes __attribute__((vector_size(64)));
typedef uint64_t table_limb;

static inline bool lanes_supported(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
}

LANES_INLINE void multiply_add(lanes *column, lanes *next_column, lanes a, lanes b) {
    *column = (lanes)_mm512_madd52lo_epu64((__m512i)*column, (__m512i)a, (__m512i)b);
    *next_column = (lanes)_mm512_madd52hi_epu64((__m512i)*next_column, (__m512i)a, (__m512i)b);
}

/* A permute picks among 16 entries by the low four bits of the index, and the fifth bit picks the half. */
LANES_INLINE lanes look_up(const table_limb row[32], lanes index) {
    const __m512i *entries = (const __m512i *)row;
    lanes low = (lanes)_mm512_permutex2var_epi64(entries[0], (__m512i)index, entries[1]);
    lanes high = (lanes)_mm512_permutex2var_epi64(entries[2], (__m512i)index, entries[3]);
    return low ^ ((low ^ high) & -(index >> 4));
}

LANES_INLINE void look_up_two(lanes *first, lanes *second, const table_limb row[32], lanes first_index,
                              lanes second_index) {
    *first = look_up(row, first_index);
    *second = look_up(row, second_index);
}
