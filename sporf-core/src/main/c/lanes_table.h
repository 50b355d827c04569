/*
 * The points that a scalar's digits pick, as windows.h lays out. No branch and no address depends on a digit.
 *
 * The lanes give WINDOW_BITS, a struct row of WINDOW_POINTS points, row_store, which puts a point's limbs in a row, and
 * look_up, which finds them for LOOK_UPS_AT_ONCE vectors of indices.
 */
#include "lanes_field.h"
#include "windows.h"

enum { WINDOWS = 1 + UPPER_WINDOWS_BITS / WINDOW_BITS };

_Static_assert(UPPER_WINDOWS_BITS % WINDOW_BITS == 0, "the windows must end where windows.h says");

typedef struct {
    lanes word[SCALAR_WORDS];
} scalars;

/* Written once, by prepare. They are public. */
static struct row table[WINDOWS];
static u256 montgomery_one;

static void store_point(int window, int index, const struct point *point) {
    struct point wide = *point;
    widen_form(&wide.x);
    widen_form(&wide.y);
    uint64_t limbs[2 * LIMBS];
    for (int i = 0; i < LIMBS; i++) {
        limbs[i] = limb_of(&wide.x, i);
        limbs[LIMBS + i] = limb_of(&wide.y, i);
    }
    row_store(&table[window], index, limbs);
}

static void prepare(void) {
    windows_each_point(WINDOW_BITS, store_point);
    mont_from_plain(&montgomery_one, &(u256){{1}}, &P256_FIELD);
    widen_form(&montgomery_one);
}

LANES_INLINE void set_to_one(element *out) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        out->limb[i] = broadcast(limb_of(&montgomery_one, i));
    }
}

LANES_INLINE void set_scalar(scalars *out, int lane, const u256 *k) {
    uint64_t words[SCALAR_WORDS];
    windows_recode(words, k);
    for (int i = 0; i < SCALAR_WORDS; i++) {
        LANE(out->word[i], lane) = words[i];
    }
}

/* Each scalar's point of this window: a tight x, and a y whose limbs are below 2W and whose value is at most 4p. */
LANES_INLINE void select_points(element x[LOOK_UPS_AT_ONCE], element y[LOOK_UPS_AT_ONCE],
                                const scalars k[LOOK_UPS_AT_ONCE], int window) {
    int start = window_start(WINDOW_BITS, window) + 1, width = window_width(WINDOW_BITS, window);
    lanes index[LOOK_UPS_AT_ONCE], negative[LOOK_UPS_AT_ONCE], found[LOOK_UPS_AT_ONCE][2 * LIMBS];
    for (int g = 0; g < LOOK_UPS_AT_ONCE; g++) {
        lanes bits = k[g].word[start / 64] >> (start % 64) | k[g].word[start / 64 + 1] << 1 << (63 - start % 64);
        negative[g] = (bits >> (width - 1) & 1) - 1;
        index[g] = (bits ^ negative[g]) & ((UINT64_C(1) << (width - 1)) - 1);
    }
    __asm__("" : "+m"(negative)); /* Hides that a mask has two values, or the compiler might branch on it. */
    look_up(found, &table[window], index);
    for (int g = 0; g < LOOK_UPS_AT_ONCE; g++) {
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            x[g].limb[i] = found[g][i];
            y[g].limb[i] = found[g][LIMBS + i];
        }
        negate_where(&y[g], negative[g]);
    }
}
