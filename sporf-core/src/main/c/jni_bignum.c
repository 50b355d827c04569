/*
 * The methods of dev.sporf.internal.key.Libcrypto. Each copies its operands, has a vault run a step on them, and copies
 * the result back, so that no step calls into Java. Each returns false or 0 on failure, and leaves Java to throw.
 */
#include "jni_bignum.h"

#include <stdlib.h>

#include "commitments.h"
#include "factors.h"
#include "secret.h"
#include "vault.h"

#define UNUSED __attribute__((unused))

/* The arrays of a call, with NULL after the last. */
#define OPERANDS(...) ((const jbyteArray[]){__VA_ARGS__, NULL})

enum { MAX_OPERANDS = 6 };

union contents {
    struct factors factors;
    struct seed seed;
};

struct safe {
    struct vault *vault;
    union contents *contents;
};

/* A step's operands are in the order of its method's parameters. */
struct job {
    union contents *contents;
    struct number in[MAX_OPERANDS];
    struct number out;
};

typedef bool runner(struct vault *vault, cpu_step *step, void *argument);

static struct safe *safe_at(jlong handle) {
    return (struct safe *)(intptr_t)handle;
}

static bool take_length(JNIEnv *env, struct number *number, jbyteArray array) {
    number->length = (size_t)(*env)->GetArrayLength(env, array);
    return number->length <= BIGNUM_MAX_BYTES;
}

static jboolean call(JNIEnv *env, jlong handle, runner *run, cpu_step *step, const jbyteArray *in, jbyteArray out) {
    struct safe *safe = safe_at(handle);
    struct job job;
    job.contents = safe->contents;
    for (size_t i = 0; in[i] != NULL; i++) {
        if (!take_length(env, &job.in[i], in[i])) {
            return false;
        }
        (*env)->GetByteArrayRegion(env, in[i], 0, (jsize)job.in[i].length, (jbyte *)job.in[i].bytes);
    }
    if (!take_length(env, &job.out, out) || !run(safe->vault, step, &job)) {
        ERR_clear_error(); /* Other users of libcrypto must not see our errors. */
        return false;
    }
    (*env)->SetByteArrayRegion(env, out, 0, (jsize)job.out.length, (const jbyte *)job.out.bytes);
    return true;
}

static jstring load(JNIEnv *env, UNUSED jclass type) {
    const char *failure = libcrypto_load();
    return failure == NULL ? NULL : (*env)->NewStringUTF(env, failure);
}

static jstring version(JNIEnv *env, UNUSED jclass type) {
    return (*env)->NewStringUTF(env, OpenSSL_version(OPENSSL_VERSION));
}

static void free_safe(UNUSED JNIEnv *env, UNUSED jclass type, jlong handle) {
    struct safe *safe = safe_at(handle);
    if (safe->contents != NULL) {
        vault_release(safe->vault, safe->contents, sizeof *safe->contents);
    }
    if (safe->vault != NULL) {
        vault_free(safe->vault);
    }
    free(safe);
}

/* libcrypto draws primes from a generator of its own, which the clones of a VM would share. */
static bool reseed_libcrypto(void) {
    uint8_t seed[48];
    bool ok = secret_random(seed, sizeof seed);
    RAND_seed(seed, sizeof seed);
    secret_erase(seed, sizeof seed);
    return ok;
}

static jlong new_safe(JNIEnv *env, jclass type, jboolean protect) {
    /* This also has libcrypto load its providers, which is no job for a vault's small stack. */
    struct safe *safe = reseed_libcrypto() ? malloc(sizeof *safe) : NULL;
    if (safe == NULL) {
        return 0;
    }
    jlong handle = (jlong)(intptr_t)safe;
    safe->vault = vault_new(protect);
    safe->contents = safe->vault == NULL ? NULL : vault_allocate(safe->vault, sizeof *safe->contents);
    if (safe->contents == NULL) {
        free_safe(env, type, handle);
        return 0;
    }
    return handle;
}

static jint safeguards(UNUSED JNIEnv *env, UNUSED jclass type, jlong safe) {
    return (jint)(vault_safeguards(safe_at(safe)->vault) & ~(unsigned)NOT_COPIED);
}

static bool new_factors_step(void *argument) {
    struct job *job = argument;
    return factors_generate(&job->contents->factors, &job->out);
}

static jboolean new_factors(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray out) {
    return call(env, safe, vault_run, new_factors_step, OPERANDS(NULL), out);
}

static bool known_factors_step(void *argument) {
    struct job *job = argument;
    return factors_of(&job->contents->factors, &job->out, &job->in[0], &job->in[1]);
}

static jboolean known_factors(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray p, jbyteArray q, jbyteArray out) {
    return call(env, safe, vault_run, known_factors_step, OPERANDS(p, q), out);
}

static bool root_step(void *argument) {
    struct job *job = argument;
    return factors_root(&job->out, &job->contents->factors, &job->in[0], &job->in[1]);
}

static jboolean root(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray a, jbyteArray e, jbyteArray out) {
    return call(env, safe, vault_run, root_step, OPERANDS(a, e), out);
}

static bool new_seed_step(void *seed) {
    return secret_random(seed, sizeof(struct seed));
}

static jboolean new_seed(UNUSED JNIEnv *env, UNUSED jclass type, jlong safe) {
    return vault_run(safe_at(safe)->vault, new_seed_step, &safe_at(safe)->contents->seed);
}

static bool new_modulus_step(void *argument) {
    struct job *job = argument;
    return bignum_new_modulus(&job->out, &job->in[0]);
}

static jboolean new_modulus(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray e, jbyteArray out) {
    return call(env, safe, vault_run, new_modulus_step, OPERANDS(e), out);
}

static struct opening opening_in(const struct job *job) {
    const struct number *in = job->in;
    return (struct opening){.k = &in[0], .first = &in[1], .m = &in[2], .second = &in[3], .s = &in[4], .modulus = &in[5]};
}

static bool dl_point_step(void *argument) {
    struct job *job = argument;
    return dl_point(&job->out, &job->contents->seed, &job->in[0]);
}

static jboolean dl_point_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray k, jbyteArray out) {
    return call(env, safe, vault_run, dl_point_step, OPERANDS(k), out);
}

static bool dl_power_step(void *argument) {
    struct job *job = argument;
    return dl_power(&job->out, &job->contents->seed, &job->in[0], &job->in[1], &job->in[2], &job->in[3]);
}

static jboolean dl_power_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray k, jbyteArray order,
                              jbyteArray base, jbyteArray modulus, jbyteArray out) {
    return call(env, safe, vault_run, dl_power_step, OPERANDS(k, order, base, modulus), out);
}

static bool dl_open_step(void *argument) {
    struct job *job = argument;
    struct opening opening = opening_in(job);
    return dl_open(&job->out, &job->contents->seed, &opening);
}

static jboolean dl_open_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray k, jbyteArray w, jbyteArray m,
                             jbyteArray x2, jbyteArray s, jbyteArray order, jbyteArray out) {
    return call(env, safe, vault_run_briefly, dl_open_step, OPERANDS(k, w, m, x2, s, order), out);
}

static bool rsa_power_step(void *argument) {
    struct job *job = argument;
    return rsa_power(&job->out, &job->contents->seed, &job->in[0], &job->in[1], &job->in[2]);
}

static jboolean rsa_power_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray k, jbyteArray e, jbyteArray n,
                               jbyteArray out) {
    return call(env, safe, vault_run, rsa_power_step, OPERANDS(k, e, n), out);
}

static bool rsa_open_step(void *argument) {
    struct job *job = argument;
    struct opening opening = opening_in(job);
    return rsa_open(&job->out, &job->contents->seed, &opening);
}

static jboolean rsa_open_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray k, jbyteArray v1, jbyteArray m,
                              jbyteArray v2, jbyteArray s, jbyteArray n, jbyteArray out) {
    return call(env, safe, vault_run, rsa_open_step, OPERANDS(k, v1, m, v2, s, n), out);
}

static bool chain_link_step(void *argument) {
    struct job *job = argument;
    const struct number *place = &job->in[2];
    return place->length == 2 &&
           chain_link(&job->out, &job->contents->seed, &job->in[0], &job->in[1], place->bytes[0], place->bytes[1]);
}

static jboolean chain_link_call(JNIEnv *env, UNUSED jclass type, jlong safe, jbyteArray starts, jbyteArray id,
                                jbyteArray place, jbyteArray out) {
    return call(env, safe, vault_run_briefly, chain_link_step, OPERANDS(starts, id, place), out);
}

static const JNINativeMethod METHODS[] = {
    {"load", "()Ljava/lang/String;", load},
    {"version", "()Ljava/lang/String;", version},
    {"newSafe", "(Z)J", new_safe},
    {"safeguards", "(J)I", safeguards},
    {"freeSafe", "(J)V", free_safe},
    {"newFactors", "(J[B)Z", new_factors},
    {"knownFactors", "(J[B[B[B)Z", known_factors},
    {"root", "(J[B[B[B)Z", root},
    {"newSeed", "(J)Z", new_seed},
    {"newModulus", "(J[B[B)Z", new_modulus},
    {"dlPoint", "(J[B[B)Z", dl_point_call},
    {"dlPower", "(J[B[B[B[B[B)Z", dl_power_call},
    {"dlOpen", "(J[B[B[B[B[B[B[B)Z", dl_open_call},
    {"rsaPower", "(J[B[B[B[B)Z", rsa_power_call},
    {"rsaOpen", "(J[B[B[B[B[B[B[B)Z", rsa_open_call},
    {"chainLink", "(J[B[B[B[B)Z", chain_link_call},
};

bool jni_bignum_register(JNIEnv *env) {
    jclass type = (*env)->FindClass(env, "dev/sporf/internal/key/Libcrypto");
    return type != NULL && (*env)->RegisterNatives(env, type, METHODS, sizeof METHODS / sizeof *METHODS) == JNI_OK;
}
