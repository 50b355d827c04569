/* The methods of dev.sporf.internal.key.NativeCalls. Handles are pointers that Java lends for the length of a call. */
#include <jni.h>

#include "engine.h"
#include "jni_bignum.h"
#include "kernel.h"
#include "pkey.h"

#define UNUSED __attribute__((unused))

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
    return (*env)->NewStringUTF(env, kernel_chosen()->name);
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

static jlong new_engine(JNIEnv *env, UNUSED jclass type, jboolean protect) {
    return handle_or_fail(env, engine_new(protect), "No memory for the native engine");
}

static jint safeguards(UNUSED JNIEnv *env, UNUSED jclass type, jlong engine) {
    return (jint)engine_safeguards(pointer(engine));
}

static jlong new_pool(JNIEnv *env, UNUSED jclass type, jlong engine, jlong key, jint capacity) {
    return handle_or_fail(env, engine_new_pool(pointer(engine), pointer(key), (size_t)capacity),
                          "No memory for the key pool: lower sporf.keys.pool-size");
}

static jint available(UNUSED JNIEnv *env, UNUSED jclass type, jlong pool) {
    return (jint)engine_available(pointer(pool));
}

static jboolean predates_reseed(UNUSED JNIEnv *env, UNUSED jclass type, jlong pool) {
    return reseed_since(&((struct key_pool *)pointer(pool))->made);
}

static void free_pool(UNUSED JNIEnv *env, UNUSED jclass type, jlong engine, jlong pool) {
    engine_free_pool(pointer(engine), pointer(pool));
}

static void free_engine(UNUSED JNIEnv *env, UNUSED jclass type, jlong engine) {
    engine_free(pointer(engine));
}

static jlong new_batch(JNIEnv *env, UNUSED jclass type, jlong engine) {
    return handle_or_fail(env, engine_new_batch(pointer(engine)), "No memory for a batch of one-time keys");
}

static void fill(JNIEnv *env, UNUSED jclass type, jlong engine, jlong batch, jlong pool) {
    if (!engine_fill(pointer(engine), pointer(batch), pointer(pool))) {
        fail(env, "Could not make one-time keys: mmap or getrandom failed");
    }
}

static void free_batch(UNUSED JNIEnv *env, UNUSED jclass type, jlong engine, jlong batch) {
    engine_free_batch(pointer(engine), pointer(batch));
}

static jlong new_key(JNIEnv *env, UNUSED jclass type, jlong engine, jbyteArray out) {
    uint8_t public_key[POINT_BYTES];
    struct signing_key *key = engine_new_key(pointer(engine), public_key);
    if (key != NULL) {
        copy_out(env, out, public_key, POINT_BYTES);
    }
    return handle_or_fail(env, key, "Could not make a signing key: mmap or getrandom failed");
}

static void free_key(UNUSED JNIEnv *env, UNUSED jclass type, jlong engine, jlong key) {
    engine_free_key(pointer(engine), pointer(key));
}

static jint sign_from_pool(JNIEnv *env, UNUSED jclass type, jlong engine, jlong pool, jlong z3, jlong z2, jlong z1,
                           jlong z0, jbyteArray out) {
    u256 digest = digest_of(z3, z2, z1, z0);
    uint8_t signature[SIGNATURE_BYTES];
    int left = engine_sign_from_pool(pointer(engine), signature, pointer(pool), &digest);
    if (left != POOL_EMPTY) {
        copy_out(env, out, signature, SIGNATURE_BYTES);
    }
    return left;
}

static void sign_in_line(JNIEnv *env, UNUSED jclass type, jlong engine, jlong key, jlong z3, jlong z2, jlong z1,
                         jlong z0, jbyteArray out) {
    u256 digest = digest_of(z3, z2, z1, z0);
    uint8_t signature[SIGNATURE_BYTES];
    if (engine_sign_in_line(pointer(engine), signature, pointer(key), &digest)) {
        copy_out(env, out, signature, SIGNATURE_BYTES);
    } else {
        fail(env, "Could not make a one-time key: mmap or getrandom failed");
    }
}

static const JNINativeMethod METHODS[] = {
    {"name", "()Ljava/lang/String;", name},
    {"chooseKernel", "(Ljava/lang/String;)Ljava/lang/String;", choose_kernel},
    {"newEngine", "(Z)J", new_engine},
    {"safeguards", "(J)I", safeguards},
    {"newPool", "(JJI)J", new_pool},
    {"available", "(J)I", available},
    {"predatesReseed", "(J)Z", predates_reseed},
    {"freePool", "(JJ)V", free_pool},
    {"freeEngine", "(J)V", free_engine},
    {"newBatch", "(J)J", new_batch},
    {"fill", "(JJJ)V", fill},
    {"freeBatch", "(JJ)V", free_batch},
    {"newKey", "(J[B)J", new_key},
    {"freeKey", "(JJ)V", free_key},
    {"signFromPool", "(JJJJJJ[B)I", sign_from_pool},
    {"signInLine", "(JJJJJJ[B)V", sign_in_line},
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
    return jni_bignum_register(env) ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(UNUSED JavaVM *vm, UNUSED void *reserved) {
    pkey_release();
}
