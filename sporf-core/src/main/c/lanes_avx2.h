/* Four lanes of AVX2. A field element is nine limbs of 29 bits. lanes_field.h says what is needed here. */
#include <immintrin.h>
#include <stdalign.h>
#include <stdint.h>

#define LANES_TARGET __attribute__((target("avx2")))
#define LANES_INLINE static inline __attribute__((always_inline)) LANES_TARGET

enum { LANES = 4, LIMBS = 9, LIMB_BITS = 29 };

/*
 * The multiplier reads 32 bits, and a loose limb is below 2^31. A column is then at most nine products below 2^60, four
 * of the reduction below 2^58, and a carry below 2^35: under 2^64.
 */
enum { MULTIPLIES_LOOSE_LIMBS = 1 };

/* A look-up works on bytes, 32 lanes at once, which makes it cheap enough for rows of 256 points. */
enum { WINDOW_BITS = 9, WINDOW_POINTS = 1 << (WINDOW_BITS - 1), LOOK_UPS_AT_ONCE = 8 };

/* A shuffle picks among the 16 points of a shelf. */
enum { SHELF_POINTS = 16, SHELVES = WINDOW_POINTS / SHELF_POINTS, LIMB_BYTES = 4 };

typedef uint64_t lanes __attribute__((vector_size(32)));
typedef lanes column_sum;

struct row {
    alignas(64) uint8_t byte[2 * LIMBS][SHELVES][LIMB_BYTES][SHELF_POINTS];
};

static inline bool lanes_supported(void) {
    return __builtin_cpu_supports("avx2");
}

LANES_INLINE void multiply_add(lanes *column, __attribute__((unused)) lanes *next_column, lanes a, lanes b) {
    *column += (lanes)_mm256_mul_epu32((__m256i)a, (__m256i)b);
    /* Stops the compiler from making all the products first, which it then has to spill. */
    __asm__("" : "+x"(*column));
}

LANES_INLINE lanes carry_out(lanes column, __attribute__((unused)) lanes next_column) {
    return column >> LIMB_BITS;
}

LANES_INLINE lanes small_product(lanes small, uint64_t limb) {
    return (lanes)_mm256_mul_epu32((__m256i)small, (__m256i)((lanes){0} + limb));
}

static inline void row_store(struct row *row, int index, const uint64_t limbs[2 * LIMBS]) {
    for (int i = 0; i < 2 * LIMBS; i++) {
        for (int b = 0; b < LIMB_BYTES; b++) {
            row->byte[i][index / SHELF_POINTS][b][index % SHELF_POINTS] = (uint8_t)(limbs[i] >> 8 * b);
        }
    }
}

/* Eight vectors of indices as 32 bytes, in the order that spread undoes. */
LANES_INLINE __m256i pack(const lanes index[]) {
    __m256i low = _mm256_packus_epi32((__m256i)(index[0] | index[1] << 32), (__m256i)(index[2] | index[3] << 32));
    __m256i high = _mm256_packus_epi32((__m256i)(index[4] | index[5] << 32), (__m256i)(index[6] | index[7] << 32));
    return _mm256_packus_epi16(low, high);
}

/* Puts together limb i of eight vectors from its four bytes. */
LANES_INLINE void spread(lanes found[][2 * LIMBS], int i, const __m256i byte[LIMB_BYTES]) {
    __m256i low[] = {_mm256_unpacklo_epi8(byte[0], byte[1]), _mm256_unpackhi_epi8(byte[0], byte[1])};
    __m256i high[] = {_mm256_unpacklo_epi8(byte[2], byte[3]), _mm256_unpackhi_epi8(byte[2], byte[3])};
    _Pragma("GCC unroll 4") for (int pair = 0; pair < 4; pair++) {
        lanes both = (lanes)(pair % 2 == 0 ? _mm256_unpacklo_epi16(low[pair / 2], high[pair / 2])
                                           : _mm256_unpackhi_epi16(low[pair / 2], high[pair / 2]));
        found[2 * pair][i] = both & UINT32_MAX;
        found[2 * pair + 1][i] = both >> 32;
    }
}

/* Shuffles every shelf. A lane whose point is on another shelf has its top bit set, for which a shuffle gives zero. */
LANES_INLINE void look_up(lanes found[][2 * LIMBS], const struct row *row, const lanes index[]) {
    __m256i place[SHELVES], rest = pack(index);
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        place[shelf] = _mm256_adds_epu8(rest, _mm256_set1_epi8(0x80 - SHELF_POINTS));
        rest = _mm256_sub_epi8(rest, _mm256_set1_epi8(SHELF_POINTS));
    }
    for (int i = 0; i < 2 * LIMBS; i++) {
        __m256i byte[LIMB_BYTES] = {{0}};
        _Pragma("GCC unroll 16") for (int shelf = 0; shelf < SHELVES; shelf++) {
            _Pragma("GCC unroll 4") for (int b = 0; b < LIMB_BYTES; b++) {
                __m256i points = _mm256_broadcastsi128_si256(*(const __m128i *)row->byte[i][shelf][b]);
                byte[b] |= _mm256_shuffle_epi8(points, place[shelf]);
                __asm__("" : "+x"(byte[b])); /* As in multiply_add. */
            }
        }
        spread(found, i, byte);
    }
}
