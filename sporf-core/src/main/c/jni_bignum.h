#ifndef SPORF_JNI_BIGNUM_H
#define SPORF_JNI_BIGNUM_H

#include <jni.h>
#include <stdbool.h>

/* Registers the methods of dev.sporf.internal.key.Libcrypto. */
bool jni_bignum_register(JNIEnv *env);

#endif
