/*
 * k·G for many k, several to a vector, over lanes_field.h. No branch and no address depends on a k: a table entry is
 * picked by permuting registers that hold the whole row.
 *
 * Each sum gains one table point a window, as windows.h lays out. Points stay affine, and all the additions of a window
 * share one inversion, so an addition takes five multiplications and a squaring.
 */
#include <stdalign.h>

#include "kernel.h"
#include "windows.h"

enum { PAIR = 2 * LANES };

_Static_assert(WINDOW_POINTS == 32, "look_up_two picks among 32 entries");
_Static_assert(KERNEL_MAX_COUNT % PAIR == 0, "groups come in pairs");

/* One scalar in each lane, and its sum so far. */
struct group {
    lanes scalar[SCALAR_WORDS];
    element x, y;     /* Tight. */
    element addend_x; /* Tight. */
    element rise;     /* The addition's change in y, times the changes in x of all the groups before. Tight. */
};

/* Written once, by prepare. It is public. Outside a LANES_TARGET function, GCC takes alignas(lanes) to mean 16. */
static struct {
    alignas(sizeof(lanes)) table_limb x[LIMBS][WINDOW_POINTS];
    alignas(sizeof(lanes)) table_limb y[LIMBS][WINDOW_POINTS];
} table[WINDOWS];

static u256 montgomery_one;

static void store_point(int window, int index, const struct point *point) {
    struct point wide = *point;
    widen_form(&wide.x);
    widen_form(&wide.y);
    for (int i = 0; i < LIMBS; i++) {
        table[window].x[i][index] = (table_limb)limb_of(&wide.x, i);
        table[window].y[i][index] = (table_limb)limb_of(&wide.y, i);
    }
}

static void prepare(void) {
    windows_each_point(store_point);
    mont_from_plain(&montgomery_one, &(u256){{1}}, &P256_FIELD);
    widen_form(&montgomery_one);
}

/* Lanes past the last scalar get 1, so that they too never divide by zero. */
LANES_TARGET static void load_scalars(struct group *groups, size_t group_count, const u256 *k, size_t count) {
    for (size_t i = 0; i < group_count * LANES; i++) {
        uint64_t words[SCALAR_WORDS];
        windows_recode(words, i < count ? &k[i] : &(u256){{1}});
        for (int word = 0; word < SCALAR_WORDS; word++) {
            groups[i / LANES].scalar[word][i % LANES] = words[word];
        }
    }
}

struct digit {
    lanes index;    /* Of the table point. */
    lanes negative; /* A mask. */
};

LANES_INLINE struct digit digit_of(const struct group *group, int window) {
    int start = window_start(window) + 1, width = window_width(window);
    lanes bits = group->scalar[start / 64] >> (start % 64) | group->scalar[start / 64 + 1] << 1 << (63 - start % 64);
    lanes negative = (bits >> (width - 1) & 1) - 1;
    return (struct digit){.index = (bits ^ negative) & ((UINT64_C(1) << (width - 1)) - 1), .negative = negative};
}

/* Gives two groups their points of this window: addend_x, and a y whose limbs are below 2W. */
LANES_INLINE void select_points(struct group pair[2], element y[2], int window) {
    struct digit first = digit_of(&pair[0], window), second = digit_of(&pair[1], window);
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        look_up_two(&pair[0].addend_x.limb[i], &pair[1].addend_x.limb[i], table[window].x[i], first.index, second.index);
        look_up_two(&y[0].limb[i], &y[1].limb[i], table[window].y[i], first.index, second.index);
    }
    negate_where(&y[0], first.negative);
    negate_where(&y[1], second.negative);
}

LANES_TARGET static void start_sums(struct group *groups, size_t group_count) {
    for (size_t g = 0; g < group_count; g += 2) {
        element y[2];
        select_points(&groups[g], y, WINDOWS - 1);
        for (size_t i = 0; i < 2; i++) {
            groups[g + i].x = groups[g + i].addend_x;
            groups[g + i].y = y[i];
            tighten(&groups[g + i].y);
        }
    }
}

/* The first half of Montgomery's trick: multiplies all the changes in x together. */
LANES_TARGET static void begin_additions(element *product, struct group *groups, size_t group_count, int window) {
    for (int i = 0; i < LIMBS; i++) {
        product->limb[i] = broadcast(limb_of(&montgomery_one, i));
    }
    for (size_t g = 0; g < group_count; g += 2) {
        element y[2], change;
        select_points(&groups[g], y, window);
        for (size_t i = 0; i < 2; i++) {
            struct group *group = &groups[g + i];
            difference(&change, &y[i], &group->y);
            multiply(&group->rise, product, &change);
            difference(&change, &group->addend_x, &group->x);
            multiply(product, product, &change);
        }
    }
}

/* The second half: peels each group's slope off the product's inverse, and follows that line to the new sum. */
LANES_TARGET static void finish_additions(element *inverse, struct group *groups, size_t group_count) {
    for (size_t g = group_count; g-- > 0;) {
        struct group *group = &groups[g];
        element slope, change, x;
        multiply(&slope, inverse, &group->rise);
        difference(&change, &group->addend_x, &group->x);
        multiply(inverse, inverse, &change);

        square(&x, &slope);
        subtract(&x, &x, &group->x);
        subtract(&x, &x, &group->addend_x);
        tighten(&x);

        difference(&change, &group->x, &x);
        multiply(&change, &slope, &change);
        subtract(&group->y, &change, &group->y);
        tighten(&group->y);
        group->x = x;
    }
}

LANES_TARGET static void store_results(u256 *x, size_t count, const struct group *groups) {
    for (size_t first = 0; first < count; first += LANES) {
        u256 plain[LANES];
        to_plain(plain, &groups[first / LANES].x);
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++) {
            x[first + lane] = plain[lane];
        }
    }
}

LANES_TARGET static void multiply_all(u256 *x, const u256 *k, size_t count, void *workspace) {
    struct group *groups = workspace;
    size_t group_count = (count + PAIR - 1) / PAIR * 2;
    load_scalars(groups, group_count, k, count);
    start_sums(groups, group_count);
    for (int window = WINDOWS - 2; window >= 0; window--) {
        element product;
        begin_additions(&product, groups, group_count, window);
        invert(&product, &product);
        finish_additions(&product, groups, group_count);
    }
    store_results(x, count, groups);
}

#define KERNEL_NAMED(kernel_id, kernel_name)                                                                           \
    {                                                                                                                  \
        .id = kernel_id, .name = kernel_name, .supported = lanes_supported, .prepare = prepare,                        \
        .workspace_bytes = KERNEL_MAX_COUNT / LANES * sizeof(struct group), .multiply_all = multiply_all,              \
    }
