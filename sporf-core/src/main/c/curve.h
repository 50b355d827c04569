/* k·G on P-256, by libcrypto. Every k is from 1 to n - 1. Functions return false if libcrypto fails. */
#ifndef SPORF_CURVE_H
#define SPORF_CURVE_H

#include "modular.h"

/* Once, before and after all else. */
bool curve_open(void);
void curve_close(void);

/* Names the code that multiplies. */
const char *curve_name(void);

/* One point, in affine coordinates. */
bool curve_multiply(u256 *x, u256 *y, const u256 *k);

/*
 * Many points, in Jacobian coordinates and plain form: the affine x is x[i]/z[i]². The caller does that division for
 * all of them at once, and must keep z secret. Nearly all the off-line time is spent here.
 */
bool curve_multiply_all(u256 *x, u256 *z, const u256 *k, size_t count);

#endif
