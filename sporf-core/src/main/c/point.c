/* The sum gains one table point a window, as windows.h lays out, so no addition doubles or cancels. */
#include "point.h"

#include <pthread.h>

#include "windows.h"

enum { UNCOMPRESSED = 0x04 };

static const struct modulus *const P = &P256_FIELD;

/* The affine point (x/z², y/z³), in Montgomery form. */
struct jacobian {
    u256 x, y, z;
};

/* Written once. It is public. */
static struct point table[WINDOWS][WINDOW_POINTS];
static pthread_once_t table_filled = PTHREAD_ONCE_INIT;

static void store_point(int window, int index, const struct point *point) {
    table[window][index] = *point;
}

static void fill_table(void) {
    windows_each_point(store_point);
}

static void negate_if(u256 *y, uint64_t flag) {
    u256 negated;
    mod_subtract(&negated, &(u256){{0}}, y, P);
    u256_copy_if(y, &negated, flag);
}

/* Reads the whole row, whatever the index. */
static struct point look_up(int window, uint64_t index) {
    struct point found = {0};
    for (uint64_t i = 0; i < WINDOW_POINTS; i++) {
        uint64_t mask = 0 - (((i ^ index) - 1) >> 63);
        __asm__("" : "+r"(mask)); /* So that the compiler cannot turn its use into a branch. */
        for (int limb = 0; limb < U256_LIMBS; limb++) {
            found.x.limb[limb] |= table[window][i].x.limb[limb] & mask;
            found.y.limb[limb] |= table[window][i].y.limb[limb] & mask;
        }
    }
    return found;
}

static struct point point_of_window(const uint64_t words[SCALAR_WORDS], int window) {
    int start = window_start(window) + 1, width = window_width(window);
    uint64_t bits = words[start / 64] >> (start % 64) | words[start / 64 + 1] << 1 << (63 - start % 64);
    uint64_t negative = (bits >> (width - 1) & 1) - 1;
    struct point point = look_up(window, (bits ^ negative) & ((UINT64_C(1) << (width - 1)) - 1));
    negate_if(&point.y, negative & 1);
    return point;
}

/* The chord's run and rise are scaled by z² and z³. */
static void add(struct jacobian *sum, const struct point *point) {
    u256 power, run, rise;
    mont_multiply(&power, &sum->z, &sum->z, P);
    mont_multiply(&run, &point->x, &power, P);
    mod_subtract(&run, &run, &sum->x, P);
    mont_multiply(&power, &power, &sum->z, P);
    mont_multiply(&rise, &point->y, &power, P);
    mod_subtract(&rise, &rise, &sum->y, P);

    u256 old_x, old_y, run_cubed; /* The sum so far, scaled to the new z. */
    mont_multiply(&power, &run, &run, P);
    mont_multiply(&run_cubed, &power, &run, P);
    mont_multiply(&old_x, &sum->x, &power, P);
    mont_multiply(&old_y, &sum->y, &run_cubed, P);
    mont_multiply(&sum->z, &sum->z, &run, P);

    mont_multiply(&sum->x, &rise, &rise, P);
    mod_subtract(&sum->x, &sum->x, &run_cubed, P);
    mod_subtract(&sum->x, &sum->x, &old_x, P);
    mod_subtract(&sum->x, &sum->x, &old_x, P);
    mod_subtract(&sum->y, &old_x, &sum->x, P);
    mont_multiply(&sum->y, &sum->y, &rise, P);
    mod_subtract(&sum->y, &sum->y, &old_y, P);
}

static void to_affine(u256 *x, u256 *y, const struct jacobian *point) {
    u256 inverse, plain_power;
    mont_invert(&inverse, &point->z, P);
    mont_multiply(&plain_power, &inverse, &(u256){{1}}, P);
    mont_multiply(&plain_power, &plain_power, &inverse, P);
    mont_multiply(x, &point->x, &plain_power, P);
    mont_multiply(&plain_power, &plain_power, &inverse, P);
    mont_multiply(y, &point->y, &plain_power, P);
}

void point_multiply(u256 *x, u256 *y, const u256 *k) {
    pthread_once(&table_filled, fill_table);
    uint64_t words[SCALAR_WORDS];
    windows_recode(words, k);

    struct point next = point_of_window(words, WINDOWS - 1);
    struct jacobian sum = {.x = next.x, .y = next.y};
    mont_from_plain(&sum.z, &(u256){{1}}, P);
    for (int window = WINDOWS - 2; window >= 0; window--) {
        next = point_of_window(words, window);
        add(&sum, &next);
    }
    negate_if(&sum.y, ~k->limb[0] & 1); /* An even k was recoded as n - k. */
    to_affine(x, y, &sum);
}

void point_encode_multiple(uint8_t out[POINT_BYTES], const u256 *k) {
    u256 x, y;
    point_multiply(&x, &y, k);
    out[0] = UNCOMPRESSED;
    u256_to_bytes(out + 1, &x);
    u256_to_bytes(out + 1 + U256_BYTES, &y);
}
