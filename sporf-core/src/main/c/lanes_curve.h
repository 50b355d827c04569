/*
 * k·G for many k, one in each lane. No branch and no address depends on a k.
 *
 * Each sum gains one table point a window, as windows.h lays out. Points stay affine, and all the additions of a window
 * share one inversion, so an addition takes five multiplications and a squaring.
 */
#include "kernel.h"
#include "lanes_table.h"

enum { MAX_GROUPS = KERNEL_MAX_COUNT / LANES };

_Static_assert(MAX_GROUPS % LOOK_UPS_AT_ONCE == 0, "the last look-up must fit in the workspace");

/* A group has one scalar in each lane. Every element here is tight. */
struct workspace {
    scalars k[MAX_GROUPS];
    element x[MAX_GROUPS], y[MAX_GROUPS]; /* The sum so far. */
    element addend_x[MAX_GROUPS];
    element rise[MAX_GROUPS]; /* The addition's change in y, times the changes in x of all the groups before. */
};

/* Lanes past the last scalar get 1, so that they too never divide by zero. */
LANES_TARGET static void load_scalars(struct workspace *work, size_t groups, const u256 *k, size_t count) {
    for (size_t i = 0; i < groups * LANES; i++) {
        set_scalar(&work->k[i / LANES], (int)(i % LANES), i < count ? &k[i] : &(u256){{1}});
    }
}

LANES_TARGET static void start_sums(struct workspace *work, size_t groups) {
    for (size_t g = 0; g < groups; g += LOOK_UPS_AT_ONCE) {
        select_points(&work->x[g], &work->y[g], &work->k[g], WINDOWS - 1);
    }
    for (size_t g = 0; g < groups; g++) {
        tighten(&work->y[g]);
    }
}

/* The first half of Montgomery's trick: multiplies all the changes in x together. */
LANES_TARGET static void begin_additions(element *product, struct workspace *work, size_t groups, int window) {
    set_to_one(product);
    for (size_t first = 0; first < groups; first += LOOK_UPS_AT_ONCE) {
        element addend_y[LOOK_UPS_AT_ONCE], change_in_x, change_in_y;
        select_points(&work->addend_x[first], addend_y, &work->k[first], window);
        for (size_t g = first; g < first + LOOK_UPS_AT_ONCE; g++) {
            difference(&change_in_y, &addend_y[g - first], &work->y[g]);
            difference(&change_in_x, &work->addend_x[g], &work->x[g]);
            multiply(&work->rise[g], product, &change_in_y);
            multiply(product, product, &change_in_x);
        }
    }
}

/* The second half: peels each group's slope off the product's inverse, and follows that line to the new sum. */
LANES_TARGET static void finish_additions(element *inverse, struct workspace *work, size_t groups, bool wants_y) {
    for (size_t g = groups; g-- > 0;) {
        element slope, change, x;
        difference(&change, &work->addend_x[g], &work->x[g]);
        multiply(&slope, inverse, &work->rise[g]);
        square(&x, &slope);
        subtract(&x, &x, &work->x[g]);
        subtract(&x, &x, &work->addend_x[g]);
        tighten(&x);
        multiply(inverse, inverse, &change);

        if (wants_y) {
            difference(&change, &work->x[g], &x);
            multiply(&change, &slope, &change);
            subtract(&work->y[g], &change, &work->y[g]);
            tighten(&work->y[g]);
        }
        copy(&work->x[g], &x);
    }
}

LANES_TARGET static void store_results(u256 *x, size_t count, const struct workspace *work) {
    for (size_t first = 0; first < count; first += LANES) {
        u256 plain[LANES];
        to_plain(plain, &work->x[first / LANES]);
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++) {
            x[first + lane] = plain[lane];
        }
    }
}

LANES_TARGET static void multiply_all(u256 *x, const u256 *k, size_t count, void *workspace) {
    enum { AT_ONCE = LOOK_UPS_AT_ONCE * LANES };
    size_t groups = (count + AT_ONCE - 1) / AT_ONCE * LOOK_UPS_AT_ONCE;
    load_scalars(workspace, groups, k, count);
    start_sums(workspace, groups);
    for (int window = WINDOWS - 2; window >= 0; window--) {
        element product;
        begin_additions(&product, workspace, groups, window);
        invert(&product, &product);
        finish_additions(&product, workspace, groups, window > 0);
    }
    store_results(x, count, workspace);
}

#define KERNEL_NAMED(kernel_id, kernel_name)                                                                           \
    {                                                                                                                  \
        .id = kernel_id, .name = kernel_name, .supported = lanes_supported, .prepare = prepare,                        \
        .workspace_bytes = sizeof(struct workspace), .multiply_all = multiply_all,                                     \
    }
