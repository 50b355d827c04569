/* The sum gains one table point a window, as windows.h lays out, so no addition doubles or cancels. */
#include "point.h"

#include <pthread.h>

#include "lanes_64.h"

#include "lanes_table.h"

enum { UNCOMPRESSED = 0x04 };

/* The affine point (x/zz, y/zzz), where zz³ = zzz². All four are tight. */
struct projective {
    element x, y, zz, zzz;
};

static pthread_once_t prepared = PTHREAD_ONCE_INIT;

/* The chord's run and rise are scaled by zz and zzz. */
static void add(struct projective *sum, const element *x, const element *y) {
    element run, rise;
    multiply(&run, &sum->zz, x);
    multiply(&rise, &sum->zzz, y);
    subtract(&run, &run, &sum->x);
    tighten(&run);
    subtract(&rise, &rise, &sum->y);
    tighten(&rise);

    element run_squared, run_cubed, rise_squared, old_x, old_y; /* The last two are scaled to the new zz and zzz. */
    square(&run_squared, &run);
    square(&rise_squared, &rise);
    multiply(&run_cubed, &run_squared, &run);
    multiply(&old_x, &sum->x, &run_squared);
    multiply(&sum->zz, &sum->zz, &run_squared);
    multiply(&old_y, &sum->y, &run_cubed);

    subtract(&sum->x, &rise_squared, &run_cubed);
    subtract(&sum->x, &sum->x, &old_x);
    subtract(&sum->x, &sum->x, &old_x);
    tighten(&sum->x);
    difference(&sum->y, &old_x, &sum->x);
    multiply(&sum->y, &rise, &sum->y);
    multiply(&sum->zzz, &sum->zzz, &run_cubed);
    subtract(&sum->y, &sum->y, &old_y);
    tighten(&sum->y);
}

static void to_affine(u256 *x, u256 *y, struct projective *point) {
    element inverse;
    multiply(&inverse, &point->zz, &point->zzz);
    invert(&inverse, &inverse);
    multiply(&point->x, &point->x, &point->zzz);
    multiply(&point->y, &point->y, &point->zz);
    multiply(&point->x, &point->x, &inverse);
    multiply(&point->y, &point->y, &inverse);
    to_plain(x, &point->x);
    to_plain(y, &point->y);
}

void point_multiply(u256 *x, u256 *y, const u256 *k) {
    pthread_once(&prepared, prepare);
    scalars digits;
    set_scalar(&digits, 0, k);

    struct projective sum;
    select_points(&sum.x, &sum.y, &digits, WINDOWS - 1);
    tighten(&sum.y);
    set_to_one(&sum.zz);
    set_to_one(&sum.zzz);
    for (int window = WINDOWS - 2; window >= 0; window--) {
        element next_x, next_y;
        select_points(&next_x, &next_y, &digits, window);
        add(&sum, &next_x, &next_y);
    }
    to_affine(x, y, &sum);

    u256 negated; /* An even k was recoded as n - k. */
    mod_subtract(&negated, &(u256){{0}}, y, &P256_FIELD);
    u256_copy_if(y, &negated, ~k->limb[0] & 1);
}

void point_encode_multiple(uint8_t out[POINT_BYTES], const u256 *k) {
    u256 x, y;
    point_multiply(&x, &y, k);
    out[0] = UNCOMPRESSED;
    u256_to_bytes(out + 1, &x);
    u256_to_bytes(out + 1 + U256_BYTES, &y);
}
