/*
 * Lets NativeArithmeticTest call the C that JNI does not expose. Each line of the file named by the argument is
 * "OPERATION n|p A B C D", with 64 hex digits for each number, and gets one number in answer.
 *
 * Under Valgrind the operands of the arithmetic count as undefined, so a branch or an address that depends on one is
 * an error. Link with --wrap=syscall: the "kernel" then returns the operands in turn.
 */
#define _GNU_SOURCE

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "hmac.h"
#include "pool.h"
#include "secret.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(memory, size)
#define VALGRIND_MAKE_MEM_DEFINED(memory, size)
#endif

enum { OPERANDS = 4, PAGE = 4096 };

static u256 in[OPERANDS];
static size_t draws;
static const char *operation;

long __wrap_syscall(long number, void *memory) {
    if (number != SYS_getrandom || draws == OPERANDS) {
        exit(EXIT_FAILURE);
    }
    memcpy(memory, &in[draws++], sizeof(u256));
    return sizeof(u256);
}

static bool is(const char *name) {
    return strcmp(operation, name) == 0;
}

/* A is d, B is r, C is 1/k and D is the digest. */
static u256 sign(void) {
    struct signing_key key;
    struct one_time_key once = {.r = in[1]};
    mont_from_plain(&key.d, &in[0], &P256_ORDER);
    mont_from_plain(&once.k_inverse, &in[2], &P256_ORDER);
    uint8_t signature[SIGNATURE_BYTES];
    u256 out = {{ecdsa_sign(signature, &key, &once, &in[3])}};
    if (is("sign")) {
        u256_from_bytes(&out, signature + U256_BYTES);
    } else if (is("sign-erases")) {
        out = (u256){{u256_is_zero(&once.r) & u256_is_zero(&once.k_inverse)}};
    }
    return out;
}

/* A is the key and B is the message. */
static u256 hmac(void) {
    uint8_t key[U256_BYTES], message[U256_BYTES], tag[HMAC_BYTES];
    u256_to_bytes(key, &in[0]);
    u256_to_bytes(message, &in[1]);
    hmac_sha256(tag, key, message, sizeof message);
    u256 out;
    u256_from_bytes(&out, tag);
    return out;
}

static u256 arithmetic(const struct modulus *mod) {
    VALGRIND_MAKE_MEM_UNDEFINED(in, sizeof in);
    u256 out = {{0}};
    if (is("add")) {
        mod_add(&out, &in[0], &in[1], mod);
    } else if (is("multiply")) {
        mont_multiply(&out, &in[0], &in[1], mod);
    } else if (is("reduce")) {
        mod_reduce(&out, &in[0], mod);
    } else if (is("is-unit")) {
        out.limb[0] = mod_is_unit(&in[0], mod);
    } else if (is("invert")) {
        mont_invert(&out, &in[0], mod);
    } else if (is("invert-second-of-four")) {
        u256 scratch[OPERANDS];
        mont_invert_all(in, scratch, OPERANDS, mod);
        out = in[1];
    } else if (is("hmac")) {
        out = hmac();
    } else if (is("point-x")) {
        point_multiply(&out, &(u256){{0}}, &in[0]);
    } else if (is("point-y")) {
        point_multiply(&(u256){{0}}, &out, &in[0]);
    } else {
        out = sign();
    }
    VALGRIND_MAKE_MEM_DEFINED(&out, sizeof out);
    return out;
}

/* A is the randomness, B is d and C is the digest. Returns r. */
static u256 in_line(void) {
    struct signing_key key = {.d = in[1]};
    uint8_t signature[SIGNATURE_BYTES];
    u256 r = {{0}};
    if (ecdsa_sign_in_line(signature, &key, &in[2])) {
        u256_from_bytes(&r, signature);
    }
    return r;
}

/* Whether a key can be found in the pool's memory before it is taken, and not after. */
static u256 take_erases(void) {
    struct pool *pool = secret_allocate(pool_bytes(2));
    pool_init(pool, 2);
    struct one_time_key key = {in[0], in[1]};
    pool_add(pool, &key, 1);
    bool before = memmem(pool, PAGE, &in[1], sizeof in[1]) != NULL;
    bool taken = pool_take(pool, &key);
    bool after = memmem(pool, PAGE, &in[1], sizeof in[1]) != NULL;
    secret_free(pool, pool_bytes(2));
    return (u256){{before && taken && !after}};
}

static u256 answer(const struct modulus *mod) {
    draws = 0;
    if (is("draw")) {
        u256 scalar;
        return ecdsa_draw_scalars(&scalar, 1) ? scalar : (u256){{0}};
    }
    if (is("in-line")) {
        return in_line();
    }
    return is("take-erases") ? take_erases() : arithmetic(mod);
}

static bool read_operands(FILE *file) {
    for (int i = 0; i < OPERANDS; i++) {
        for (int j = U256_LIMBS - 1; j >= 0; j--) {
            if (fscanf(file, "%16" SCNx64, &in[i].limb[j]) != 1) {
                return false;
            }
        }
    }
    return true;
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (file == NULL) {
        return EXIT_FAILURE;
    }
    char name[32], modulus;
    operation = name;
    while (fscanf(file, "%31s %c", name, &modulus) == 2 && read_operands(file)) {
        u256 out = answer(modulus == 'p' ? &P256_FIELD : &P256_ORDER);
        for (int j = U256_LIMBS - 1; j >= 0; j--) {
            printf("%016" PRIx64, out.limb[j]);
        }
        putchar('\n');
    }
    return fclose(file);
}
