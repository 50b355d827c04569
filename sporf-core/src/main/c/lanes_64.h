/* One lane, on any 64-bit CPU. A field element is five limbs of 52 bits. lanes_field.h says what is needed here. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define LANES_TARGET
#define LANES_INLINE static inline __attribute__((always_inline))

enum { LANES = 1, LIMBS = 5, LIMB_BITS = 52 };

/* A column has 128 bits, and its eight products are below 2^106. */
enum { MULTIPLIES_LOOSE_LIMBS = 1 };

enum { WINDOW_BITS = 6, WINDOW_POINTS = 1 << (WINDOW_BITS - 1), LOOK_UPS_AT_ONCE = 1 };

typedef uint64_t lanes;
typedef unsigned __int128 column_sum;

/* Every x86-64 and aarch64 has registers of this size. */
typedef uint64_t two_limbs __attribute__((vector_size(16)));

struct row {
    two_limbs point[WINDOW_POINTS][LIMBS];
};

static inline bool lanes_supported(void) {
    return true;
}

LANES_INLINE void multiply_add(column_sum *column, __attribute__((unused)) column_sum *next_column, lanes a, lanes b) {
    __asm__("" : "+r"(b)); /* The compiler would multiply by p's limbs with wide shifts, which are slower. */
    *column += (column_sum)a * b;
}

LANES_INLINE lanes carry_out(column_sum column, __attribute__((unused)) column_sum next_column) {
    lanes high = (lanes)(column >> 64) << (64 - LIMB_BITS);
    __asm__("" : "+r"(high)); /* Two shifts are quicker than x86's double one. */
    return high | (lanes)column >> LIMB_BITS;
}

LANES_INLINE lanes small_product(lanes small, uint64_t limb) {
    return small * limb;
}

static inline void row_store(struct row *row, int index, const uint64_t limbs[2 * LIMBS]) {
    memcpy(row->point[index], limbs, sizeof row->point[index]);
}

/* Reads every point, and masks all but one away. */
LANES_INLINE void look_up(lanes found[][2 * LIMBS], const struct row *row, const lanes index[]) {
    typedef uint32_t quarters __attribute__((vector_size(16)));
    quarters distance = (quarters){0} + (uint32_t)index[0];
    two_limbs point[LIMBS] = {{0}};
    for (int entry = 0; entry < WINDOW_POINTS; entry++, distance -= 1) {
        two_limbs mask = (two_limbs)(distance == 0);
        _Pragma("GCC unroll 5") for (int i = 0; i < LIMBS; i++) {
            point[i] |= row->point[entry][i] & mask;
        }
    }
    memcpy(found[0], point, sizeof point);
}
