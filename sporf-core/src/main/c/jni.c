/* The methods of dev.sporf.internal.key.NativeCalls. Handles are pointers that Java lends for the length of a call. */
#include <jni.h>

#include "batch.h"
#include "curve.h"
#include "jni_bignum.h"
#include "kernel.h"

#define UNUSED __attribute__((unused))

enum { POOL_EMPTY = -1 };

static void *pointer(jlong handle) {
    return (void *)(intptr_t)handle;
}

static void fail(JNIEnv *env, const char *message) {
    jclass type = (*env)->FindClass(env, "java/lang/IllegalStateException");
    if (type != NULL) {
        (*env)->ThrowNew(env, type, message);
    }
}

static jlong handle_or_fail(JNIEnv *env, void *made, const char *message) {
    if (made == NULL) {
        fail(env, message);
    }
    return (jlong)(intptr_t)made;
}

static u256 digest_of(jlong z3, jlong z2, jlong z1, jlong z0) {
    return (u256){{(uint64_t)z0, (uint64_t)z1, (uint64_t)z2, (uint64_t)z3}};
}

static void copy_out(JNIEnv *env, jbyteArray out, const uint8_t *bytes, jsize length) {
    (*env)->SetByteArrayRegion(env, out, 0, length, (const jbyte *)bytes);
}

static jstring name(JNIEnv *env, UNUSED jclass type) {
    const struct kernel *kernel = kernel_chosen();
    return (*env)->NewStringUTF(env, kernel == NULL ? curve_name() : kernel->name);
}

static jstring choose_kernel(JNIEnv *env, UNUSED jclass type, jstring id) {
    const char *text = (*env)->GetStringUTFChars(env, id, NULL);
    if (text == NULL) {
        return NULL;
    }
    const char *failed = kernel_choose(text);
    (*env)->ReleaseStringUTFChars(env, id, text);
    return failed == NULL ? NULL : (*env)->NewStringUTF(env, failed);
}

static jlong new_pool(JNIEnv *env, UNUSED jclass type, jint capacity) {
    return handle_or_fail(env, pool_new((size_t)capacity), "No memory for the key pool: lower sporf.keys.pool-size");
}

static jint available(UNUSED JNIEnv *env, UNUSED jclass type, jlong pool) {
    return (jint)pool_available(pointer(pool));
}

static void free_pool(UNUSED JNIEnv *env, UNUSED jclass type, jlong pool) {
    pool_free(pointer(pool));
}

static jlong new_batch(JNIEnv *env, UNUSED jclass type) {
    return handle_or_fail(env, batch_new(), "No memory for a batch of one-time keys");
}

static void fill(JNIEnv *env, UNUSED jclass type, jlong batch, jlong pool) {
    if (!batch_fill(pointer(batch), pointer(pool))) {
        fail(env, "Could not make one-time keys: getrandom or libcrypto failed");
    }
}

static void free_batch(UNUSED JNIEnv *env, UNUSED jclass type, jlong batch) {
    batch_free(pointer(batch));
}

static jlong new_key(JNIEnv *env, UNUSED jclass type) {
    return handle_or_fail(env, ecdsa_new_key(), "Could not make a signing key: mmap, getrandom or libcrypto failed");
}

static jbyteArray public_key(JNIEnv *env, UNUSED jclass type, jlong handle) {
    const struct signing_key *key = pointer(handle);
    jbyteArray out = (*env)->NewByteArray(env, PUBLIC_KEY_BYTES);
    if (out != NULL) {
        copy_out(env, out, key->public_key, PUBLIC_KEY_BYTES);
    }
    return out;
}

static void free_key(UNUSED JNIEnv *env, UNUSED jclass type, jlong key) {
    ecdsa_free_key(pointer(key));
}

static jint sign_from_pool(JNIEnv *env, UNUSED jclass type, jlong pool, jlong key, jlong z3, jlong z2, jlong z1,
                           jlong z0, jbyteArray out) {
    u256 digest = digest_of(z3, z2, z1, z0);
    uint8_t signature[SIGNATURE_BYTES];
    struct one_time_key once;
    while (pool_take(pointer(pool), &once)) {
        if (ecdsa_sign(signature, pointer(key), &once, &digest)) {
            copy_out(env, out, signature, SIGNATURE_BYTES);
            return (jint)pool_available(pointer(pool));
        }
    }
    return POOL_EMPTY;
}

static void sign_in_line(JNIEnv *env, UNUSED jclass type, jlong key, jlong z3, jlong z2, jlong z1, jlong z0,
                         jbyteArray out) {
    u256 digest = digest_of(z3, z2, z1, z0);
    uint8_t signature[SIGNATURE_BYTES];
    if (ecdsa_sign_in_line(signature, pointer(key), &digest)) {
        copy_out(env, out, signature, SIGNATURE_BYTES);
    } else {
        fail(env, "Could not make a one-time key: getrandom or libcrypto failed");
    }
}

static const JNINativeMethod METHODS[] = {
    {"name", "()Ljava/lang/String;", name},
    {"chooseKernel", "(Ljava/lang/String;)Ljava/lang/String;", choose_kernel},
    {"newPool", "(I)J", new_pool},
    {"available", "(J)I", available},
    {"freePool", "(J)V", free_pool},
    {"newBatch", "()J", new_batch},
    {"fill", "(JJ)V", fill},
    {"freeBatch", "(J)V", free_batch},
    {"newKey", "()J", new_key},
    {"publicKey", "(J)[B", public_key},
    {"freeKey", "(J)V", free_key},
    {"signFromPool", "(JJJJJJ[B)I", sign_from_pool},
    {"signInLine", "(JJJJJ[B)V", sign_in_line},
};

/* Registering the methods here makes a mismatch with Java fail at load, and not at the first call. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass type = (*env)->FindClass(env, "dev/sporf/internal/key/NativeCalls");
    if (type == NULL || (*env)->RegisterNatives(env, type, METHODS, sizeof METHODS / sizeof *METHODS) != JNI_OK) {
        return JNI_ERR;
    }
    if (!jni_bignum_register(env)) {
        return JNI_ERR;
    }
    if (!curve_open()) {
        fail(env, "libcrypto has no P-256");
        return JNI_ERR;
    }
    return JNI_VERSION_1_8;
}

JNIEXPORT void JNICALL JNI_OnUnload(UNUSED JavaVM *vm, UNUSED void *reserved) {
    curve_close();
}
