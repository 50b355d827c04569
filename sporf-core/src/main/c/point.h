/* One k·G on P-256, for k from 1 to n - 1. No branch and no address depends on k, and it goes nowhere but the stack. */
#ifndef SPORF_POINT_H
#define SPORF_POINT_H

#include "modular.h"

enum { POINT_BYTES = 1 + 2 * U256_BYTES };

/* In affine coordinates. */
void point_multiply(u256 *x, u256 *y, const u256 *k);

/* In the uncompressed encoding. */
void point_encode_multiple(uint8_t out[POINT_BYTES], const u256 *k);

#endif
