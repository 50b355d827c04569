/* All that jni.c and jni_bignum.c still call. No arithmetic uses libcrypto's curve: delete this with those calls. */
#ifndef SPORF_CURVE_H
#define SPORF_CURVE_H

#include <stdbool.h>

bool curve_open(void);
void curve_close(void);
const char *curve_name(void);

#endif
