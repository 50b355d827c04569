#include "windows.h"

static const u256 GENERATOR_X = {{0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}};
static const u256 GENERATOR_Y = {{0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}};

static const struct modulus *const P = &P256_FIELD;

void windows_recode(uint64_t words[SCALAR_WORDS], const u256 *k) {
    u256 odd;
    mod_subtract(&odd, &(u256){{0}}, k, &P256_ORDER);
    u256_copy_if(&odd, k, k->limb[0] & 1);
    for (int i = 0; i < U256_LIMBS; i++) {
        words[i] = odd.limb[i];
    }
    words[U256_LIMBS] = 2;
}

/* The sum of a and b, given the slope of the line through them as a fraction. */
static struct point along_line(const struct point *a, const struct point *b, const u256 *rise, const u256 *run) {
    u256 slope;
    mont_invert(&slope, run, P);
    mont_multiply(&slope, &slope, rise, P);

    struct point sum;
    mont_multiply(&sum.x, &slope, &slope, P);
    mod_subtract(&sum.x, &sum.x, &a->x, P);
    mod_subtract(&sum.x, &sum.x, &b->x, P);
    mod_subtract(&sum.y, &a->x, &sum.x, P);
    mont_multiply(&sum.y, &sum.y, &slope, P);
    mod_subtract(&sum.y, &sum.y, &a->y, P);
    return sum;
}

/* For points that are neither equal nor opposite. */
static struct point add(const struct point *a, const struct point *b) {
    u256 rise, run;
    mod_subtract(&rise, &b->y, &a->y, P);
    mod_subtract(&run, &b->x, &a->x, P);
    return along_line(a, b, &rise, &run);
}

/* The tangent's slope is 3(x² - 1) / 2y. */
static struct point twice(const struct point *a) {
    u256 one, third, rise, run;
    mont_from_plain(&one, &(u256){{1}}, P);
    mont_multiply(&third, &a->x, &a->x, P);
    mod_subtract(&third, &third, &one, P);
    mod_add(&rise, &third, &third, P);
    mod_add(&rise, &rise, &third, P);
    mod_add(&run, &a->y, &a->y, P);
    return along_line(a, a, &rise, &run);
}

void windows_each_point(int bits, void (*take)(int window, int index, const struct point *point)) {
    struct point base;
    mont_from_plain(&base.x, &GENERATOR_X, P);
    mont_from_plain(&base.y, &GENERATOR_Y, P);
    for (int window = 0; window <= UPPER_WINDOWS_BITS / bits; window++) {
        struct point step = twice(&base), multiple = base;
        for (int index = 0; index < 1 << (bits - 1); index++) {
            take(window, index, &multiple);
            multiple = add(&multiple, &step);
        }
        base = step;
        for (int bit = 1; bit < window_width(bits, window); bit++) {
            base = twice(&base);
        }
    }
}
