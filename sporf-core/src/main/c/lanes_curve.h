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

/* The groups of one look-up take each step in turn, so that the CPU always has work that waits for no other. */
#define EACH_IN_BLOCK(i) for (size_t i = 0; i < LOOK_UPS_AT_ONCE; i++)

/* The first half of Montgomery's trick: multiplies all the changes in x together. */
LANES_TARGET static void begin_additions(element *product, struct workspace *work, size_t first, int window) {
    element addend_y[LOOK_UPS_AT_ONCE], change_in_x, change_in_y;
    select_points(&work->addend_x[first], addend_y, &work->k[first], window);
    EACH_IN_BLOCK(i) {
        difference(&change_in_y, &addend_y[i], &work->y[first + i]);
        difference(&change_in_x, &work->addend_x[first + i], &work->x[first + i]);
        multiply(&work->rise[first + i], product, &change_in_y);
        multiply(product, product, &change_in_x);
    }
}

/* The second half: peels each group's slope off the product's inverse, and follows that line to the new sum. */
LANES_TARGET static void finish_additions(element *inverse, struct workspace *work, size_t first, bool wants_y) {
    element *x = &work->x[first], *y = &work->y[first], *addend_x = &work->addend_x[first];
    element slope[LOOK_UPS_AT_ONCE], term[LOOK_UPS_AT_ONCE];
    for (size_t i = LOOK_UPS_AT_ONCE; i-- > 0;) {
        difference(&term[i], &addend_x[i], &x[i]);
        multiply(&slope[i], inverse, &work->rise[first + i]);
        multiply(inverse, inverse, &term[i]);
    }
    EACH_IN_BLOCK(i) {
        square(&term[i], &slope[i]);
    }
    EACH_IN_BLOCK(i) {
        element new_x;
        subtract(&new_x, &term[i], &x[i]);
        subtract(&new_x, &new_x, &addend_x[i]);
        tighten(&new_x);
        difference(&term[i], &x[i], &new_x);
        copy(&x[i], &new_x);
    }
    if (wants_y) {
        EACH_IN_BLOCK(i) {
            multiply(&term[i], &slope[i], &term[i]);
        }
        EACH_IN_BLOCK(i) {
            subtract(&y[i], &term[i], &y[i]);
            tighten(&y[i]);
        }
    }
}

LANES_TARGET static void add_window(struct workspace *work, size_t groups, int window) {
    element product;
    set_to_one(&product);
    for (size_t first = 0; first < groups; first += LOOK_UPS_AT_ONCE) {
        begin_additions(&product, work, first, window);
    }
    invert(&product, &product);
    for (size_t end = groups; end > 0; end -= LOOK_UPS_AT_ONCE) {
        finish_additions(&product, work, end - LOOK_UPS_AT_ONCE, window > 0);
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
        add_window(workspace, groups, window);
    }
    store_results(x, count, workspace);
}

#define KERNEL_NAMED(kernel_id, kernel_name)                                                                           \
    {                                                                                                                  \
        .id = kernel_id, .name = kernel_name, .supported = lanes_supported, .prepare = prepare,                        \
        .workspace_bytes = sizeof(struct workspace), .multiply_all = multiply_all,                                     \
    }
