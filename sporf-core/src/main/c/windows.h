/*
 * How the kernels write a scalar as digits, and the points that the digits pick.
 *
 * Only x is wanted, and k·G and -k·G share it, so an even k gives way to the odd n - k. An odd k is the sum over the
 * windows of d·2^start, where every digit d is odd. For a window of w bits, take the w bits v of k + 2^257 from
 * start + 1 up: then d = 2v - (2^w - 1). So no digit is zero, and 2^(w - 1) points and a sign cover them all.
 *
 * The lowest window has 5 bits. The others share the other 252 equally, in a width that suits the kernel's look-up.
 *
 * Summed from the top window down, no addition meets equal or opposite points, so none needs a special case:
 *
 *   Above the lowest window, the sum so far plus or minus the addend is 2^start times an odd number below 2^253, and so
 *   no multiple of the prime n.
 *
 *   In the lowest, the sum plus the addend is k, and the sum minus it is the odd k - 2d, a multiple of n only if
 *   k = n + 2d with d < 0. That window has 5 bits, so d = (k mod 64) - 32, and n mod 64 = 17. Together they ask for
 *   d = 15 mod 64, which no d from -31 to -1 is. With 6 bits there would be such a k.
 */
#ifndef SPORF_WINDOWS_H
#define SPORF_WINDOWS_H

#include "modular.h"

enum { LOWEST_WINDOW_BITS = 5, UPPER_WINDOWS_BITS = 252 };
enum { SCALAR_WORDS = U256_LIMBS + 1 };

/* Affine, and in the Montgomery form of modular.h. */
struct point {
    u256 x, y;
};

static inline int window_width(int bits, int window) {
    return window == 0 ? LOWEST_WINDOW_BITS : bits;
}

static inline int window_start(int bits, int window) {
    return window == 0 ? 0 : LOWEST_WINDOW_BITS + (window - 1) * bits;
}

/* Writes the odd one of k and n - k, plus 2^257. Nothing depends on which it is. */
void windows_recode(uint64_t words[SCALAR_WORDS], const u256 *k);

/* Computes (2·index + 1)·2^start·G for each window and each index below 2^(bits - 1). */
void windows_each_point(int bits, void (*take)(int window, int index, const struct point *point));

#endif
