/* Four lanes of AVX2. A field element is nine limbs of 29 bits. lanes_field.h says what is needed here. */
#include <immintrin.h>
#include <stdint.h>

#define LANES_TARGET __attribute__((target("avx2")))
#define LANES_INLINE static inline __attribute__((always_inline)) LANES_TARGET

enum { LANES = 4, LIMBS = 9, LIMB_BITS = 29 };

/*
 * The multiplier reads 32 bits, and a loose limb is below 2^31. A column is then at most nine products below 2^60, four
 * of the reduction below 2^58, and a carry below 2^35: under 2^64.
 */
enum { MULTIPLIES_LOOSE_LIMBS = 1 };

typedef uint64_t lanes __attribute__((vector_size(32)));
typedef uint32_t table_limb;

static inline bool lanes_supported(void) {
    return __builtin_cpu_supports("avx2");
}

LANES_INLINE void multiply_add(lanes *column, __attribute__((unused)) lanes *next_column, lanes a, lanes b) {
    *column += (lanes)_mm256_mul_epu32((__m256i)a, (__m256i)b);
    /* Stops the compiler from making all the products first, which it then has to spill. */
    __asm__("" : "+x"(*column));
}

/* A permute picks among 8 entries by the low three bits of an index, and a blend by the bit that is moved to the top. */
LANES_INLINE void look_up_two(lanes *first, lanes *second, const table_limb row[32], lanes first_index,
                              lanes second_index) {
    const __m256 *entries = (const __m256 *)row;
    __m256i index = (__m256i)(first_index | second_index << 32);
    __m256 bit3 = (__m256)_mm256_slli_epi32(index, 31 - 3);
    __m256 bit4 = (__m256)_mm256_slli_epi32(index, 31 - 4);
    __m256 low =
        _mm256_blendv_ps(_mm256_permutevar8x32_ps(entries[0], index), _mm256_permutevar8x32_ps(entries[1], index), bit3);
    __m256 high =
        _mm256_blendv_ps(_mm256_permutevar8x32_ps(entries[2], index), _mm256_permutevar8x32_ps(entries[3], index), bit3);
    lanes both = (lanes)_mm256_blendv_ps(low, high, bit4);
    *first = both & UINT32_MAX;
    *second = both >> 32;
}
