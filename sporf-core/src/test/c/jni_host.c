/*
 * Stands in for a JVM where PlatformsTest has none: it loads the library named by the argument, and signs the digest 1
 * through the methods that the library registers. It prints a line for each result: "WHAT: VALUE".
 */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

/* The stack is musl's default. The pool is large enough for a kernel to fill it. */
enum { STACK_BYTES = 128 * 1024, POOL_SIZE = 70, MAX_METHODS = 100 };

static JNINativeMethod methods[MAX_METHODS];
static int method_count;

static _Noreturn void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

/* Here a class is its name, a string is its text, and an array is the label under which its contents are printed. */

static jclass find_class(UNUSED JNIEnv *env, const char *name) {
    return (jclass)name;
}

static jint register_natives(UNUSED JNIEnv *env, jclass type, const JNINativeMethod *added, jint count) {
    for (int i = 0; strstr((const char *)type, "NativeCalls") != NULL && i < count && method_count < MAX_METHODS; i++) {
        methods[method_count++] = added[i];
    }
    return JNI_OK;
}

static jint throw_new(UNUSED JNIEnv *env, UNUSED jclass type, const char *message) {
    fail(message);
}

static jstring new_string(UNUSED JNIEnv *env, const char *text) {
    return (jstring)text;
}

static const char *get_string(UNUSED JNIEnv *env, jstring string, UNUSED jboolean *copied) {
    return (const char *)string;
}

static void release_string(UNUSED JNIEnv *env, UNUSED jstring string, UNUSED const char *text) {}

static void set_bytes(UNUSED JNIEnv *env, jbyteArray label, UNUSED jsize start, jsize length, const jbyte *bytes) {
    printf("%s: ", (const char *)label);
    for (jsize i = 0; i < length; i++) {
        printf("%02x", (unsigned char)bytes[i]);
    }
    putchar('\n');
}

static JNIEnv env = &(struct JNINativeInterface_){
    .FindClass = find_class,
    .RegisterNatives = register_natives,
    .ThrowNew = throw_new,
    .NewStringUTF = new_string,
    .GetStringUTFChars = get_string,
    .ReleaseStringUTFChars = release_string,
    .SetByteArrayRegion = set_bytes,
};

static jint get_env(UNUSED JavaVM *vm, void **out, UNUSED jint version) {
    *out = &env;
    return JNI_OK;
}

static JavaVM vm = &(struct JNIInvokeInterface_){.GetEnv = get_env};

static void *method(const char *name, const char *signature) {
    for (int i = 0; i < method_count; i++) {
        if (strcmp(methods[i].name, name) == 0 && strcmp(methods[i].signature, signature) == 0) {
            return methods[i].fnPtr;
        }
    }
    fprintf(stderr, "%s%s: ", name, signature);
    fail("the library has no such method");
}

#define METHOD(variable, name, signature, result, ...)                                                                 \
    result (*variable)(JNIEnv *, jclass, ##__VA_ARGS__) = method(name, signature)

static void sign(void) {
    METHOD(choose_kernel, "chooseKernel", "(Ljava/lang/String;)Ljava/lang/String;", const char *, const char *);
    METHOD(name, "name", "()Ljava/lang/String;", const char *);
    METHOD(new_engine, "newEngine", "(Z)J", jlong, jboolean);
    METHOD(safeguards, "safeguards", "(J)I", jint, jlong);
    METHOD(new_key, "newKey", "(J[B)J", jlong, jlong, const char *);
    METHOD(new_pool, "newPool", "(JJI)J", jlong, jlong, jlong, jint);
    METHOD(new_batch, "newBatch", "(J)J", jlong, jlong);
    METHOD(fill, "fill", "(JJJ)V", void, jlong, jlong, jlong);
    METHOD(from_pool, "signFromPool", "(JJJJJJ[B)I", jint, jlong, jlong, jlong, jlong, jlong, jlong, const char *);
    METHOD(in_line, "signInLine", "(JJJJJJ[B)V", void, jlong, jlong, jlong, jlong, jlong, jlong, const char *);

    const char *failed = choose_kernel(&env, NULL, "auto");
    if (failed != NULL) {
        fail(failed);
    }
    printf("kernel: %s\n", name(&env, NULL));
    jlong engine = new_engine(&env, NULL, JNI_TRUE);
    jlong key = new_key(&env, NULL, engine, "key");
    jlong pool = new_pool(&env, NULL, engine, key, POOL_SIZE);
    fill(&env, NULL, engine, new_batch(&env, NULL, engine), pool);
    while (from_pool(&env, NULL, engine, pool, 0, 0, 0, 1, "signature") > 0) {
    }
    in_line(&env, NULL, engine, key, 0, 0, 0, 1, "signature");
    printf("safeguards: %d\n", safeguards(&env, NULL, engine));
}

static void *load_and_sign(void *file) {
    void *library = dlopen(file, RTLD_NOW);
    if (library == NULL) {
        fail(dlerror());
    }
    jint (*on_load)(JavaVM *, void *) = (jint (*)(JavaVM *, void *))dlsym(library, "JNI_OnLoad");
    if (on_load == NULL || on_load(&vm, NULL) == JNI_ERR) {
        fail("JNI_OnLoad failed");
    }
    sign();
    return NULL;
}

int main(int count, char **arguments) {
    printf("page: %ld\n", sysconf(_SC_PAGESIZE));
    pthread_t thread;
    pthread_attr_t small;
    return pthread_attr_init(&small) || pthread_attr_setstacksize(&small, STACK_BYTES) ||
           pthread_create(&thread, &small, load_and_sign, arguments[count - 1]) || pthread_join(thread, NULL);
}
