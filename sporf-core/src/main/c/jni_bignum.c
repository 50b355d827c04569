/* The methods of dev.sporf.internal.key.Libcrypto. Each returns false or 0 on failure, and leaves Java to throw. */
#include "jni_bignum.h"

#include <openssl/err.h>

#include "curve.h"
#include "factors.h"
#include "secret.h"

#define UNUSED __attribute__((unused))

enum { UNCOMPRESSED = 4, POINT_BYTES = 1 + 2 * U256_BYTES };

static struct factors *factors_at(jlong handle) {
    return (struct factors *)(intptr_t)handle;
}

/* Copies the region: asking for the elements would leave a copy that nobody erases. NULL on failure. */
static BIGNUM *read_into(JNIEnv *env, BIGNUM *out, jbyteArray array) {
    uint8_t bytes[BIGNUM_MAX_BYTES];
    jsize length = (*env)->GetArrayLength(env, array);
    if (out == NULL || length > BIGNUM_MAX_BYTES) {
        return NULL;
    }
    (*env)->GetByteArrayRegion(env, array, 0, length, (jbyte *)bytes);
    bool ok = !(*env)->ExceptionCheck(env) && bignum_read(out, bytes, (size_t)length);
    secret_erase(bytes, (size_t)length);
    return ok ? out : NULL;
}

static BIGNUM *read_secret(JNIEnv *env, BN_CTX *numbers, jbyteArray array) {
    return read_into(env, bignum_secret(numbers), array);
}

static BIGNUM *read_public(JNIEnv *env, BN_CTX *numbers, jbyteArray array) {
    return read_into(env, numbers == NULL ? NULL : BN_CTX_get(numbers), array);
}

/* Fills the array, with zeros in front. */
static bool write_number(JNIEnv *env, jbyteArray out, const BIGNUM *number) {
    uint8_t bytes[BIGNUM_MAX_BYTES];
    jsize length = (*env)->GetArrayLength(env, out);
    if (length > BIGNUM_MAX_BYTES || BN_bn2binpad(number, bytes, length) != length) {
        return false;
    }
    (*env)->SetByteArrayRegion(env, out, 0, length, (const jbyte *)bytes);
    secret_erase(bytes, (size_t)length);
    return true;
}

/* Erases what a call has left in its numbers and on the stack. Other users of libcrypto must not see our errors. */
static bool finish(BN_CTX *numbers, bool ok) {
    bignum_close(numbers);
    secret_erase_stack();
    if (!ok) {
        ERR_clear_error();
    }
    return ok;
}

static jstring version(JNIEnv *env, UNUSED jclass type) {
    return (*env)->NewStringUTF(env, curve_name());
}

static jlong new_factors(UNUSED JNIEnv *env, UNUSED jclass type, jint modulus_bits) {
    BN_CTX *numbers = bignum_open();
    struct factors *factors = factors_generate(modulus_bits, numbers);
    finish(numbers, factors != NULL);
    return (jlong)(intptr_t)factors;
}

static jlong known_factors(JNIEnv *env, UNUSED jclass type, jbyteArray p_bytes, jbyteArray q_bytes) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *p = read_secret(env, numbers, p_bytes), *q = read_secret(env, numbers, q_bytes);
    struct factors *factors = p && q ? factors_of(p, q, numbers) : NULL;
    finish(numbers, factors != NULL);
    return (jlong)(intptr_t)factors;
}

static jboolean modulus(JNIEnv *env, UNUSED jclass type, jlong factors, jbyteArray out) {
    return write_number(env, out, factors_modulus(factors_at(factors)));
}

static jboolean root(JNIEnv *env, UNUSED jclass type, jlong factors, jbyteArray a_bytes, jbyteArray e_bytes,
                     jbyteArray out) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *a = read_public(env, numbers, a_bytes), *e = read_public(env, numbers, e_bytes);
    BIGNUM *z = bignum_secret(numbers);
    return finish(numbers,
                  a && e && z && factors_root(z, factors_at(factors), a, e, numbers) && write_number(env, out, z));
}

static void free_factors(UNUSED JNIEnv *env, UNUSED jclass type, jlong factors) {
    factors_free(factors_at(factors));
}

static jboolean new_modulus(JNIEnv *env, UNUSED jclass type, jbyteArray e_bytes, jbyteArray out) {
    int bits = 8 * (*env)->GetArrayLength(env, out);
    BN_CTX *numbers = bignum_open();
    BIGNUM *e = read_public(env, numbers, e_bytes), *n = bignum_secret(numbers);
    return finish(numbers, e && n && bignum_new_modulus(n, bits, e, numbers) && write_number(env, out, n));
}

static jboolean times_power(JNIEnv *env, UNUSED jclass type, jbyteArray factor_bytes, jbyteArray base_bytes,
                            jbyteArray exponent_bytes, jbyteArray modulus_bytes, jbyteArray out) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *factor = read_secret(env, numbers, factor_bytes), *base = read_secret(env, numbers, base_bytes);
    BIGNUM *exponent = read_secret(env, numbers, exponent_bytes), *n = read_public(env, numbers, modulus_bytes);
    BIGNUM *result = bignum_secret(numbers);
    return finish(numbers, factor && base && exponent && n && result &&
                               bignum_times_power(result, factor, base, exponent, n, numbers) &&
                               write_number(env, out, result));
}

static bool write_multiple(JNIEnv *env, jbyteArray out, const uint8_t *k_bytes) {
    u256 k, x, y;
    u256_from_bytes(&k, k_bytes);
    bool ok = curve_multiply(&x, &y, &k);
    secret_erase(&k, sizeof k);
    if (ok) {
        uint8_t point[POINT_BYTES] = {UNCOMPRESSED};
        u256_to_bytes(point + 1, &x);
        u256_to_bytes(point + 1 + U256_BYTES, &y);
        (*env)->SetByteArrayRegion(env, out, 0, POINT_BYTES, (const jbyte *)point);
    }
    return ok;
}

static jboolean times_generator(JNIEnv *env, UNUSED jclass type, jbyteArray k_bytes, jbyteArray out) {
    uint8_t k[U256_BYTES];
    (*env)->GetByteArrayRegion(env, k_bytes, 0, U256_BYTES, (jbyte *)k);
    bool ok = !(*env)->ExceptionCheck(env) && write_multiple(env, out, k);
    secret_erase(k, sizeof k);
    return finish(NULL, ok);
}

static const JNINativeMethod METHODS[] = {
    {"version", "()Ljava/lang/String;", version},
    {"newFactors", "(I)J", new_factors},
    {"knownFactors", "([B[B)J", known_factors},
    {"modulus", "(J[B)Z", modulus},
    {"root", "(J[B[B[B)Z", root},
    {"freeFactors", "(J)V", free_factors},
    {"newModulus", "([B[B)Z", new_modulus},
    {"timesPower", "([B[B[B[B[B)Z", times_power},
    {"timesGenerator", "([B[B)Z", times_generator},
};

bool jni_bignum_register(JNIEnv *env) {
    jclass type = (*env)->FindClass(env, "dev/sporf/internal/key/Libcrypto");
    return type != NULL && (*env)->RegisterNatives(env, type, METHODS, sizeof METHODS / sizeof *METHODS) == JNI_OK;
}
