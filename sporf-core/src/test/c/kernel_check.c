/*
 * Holds one kernel against libcrypto, for KernelTest. It includes the kernel's source, named by KERNEL_SOURCE, so that
 * it can reach the field. It prints how many values agreed, or says which did not and fails.
 *
 *   kernel_check edges | bounds | self-test | random COUNT
 *
 * Where there is no libcrypto, as under a cross compiler, -DWITHOUT_LIBCRYPTO holds it against point.c instead.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include KERNEL_SOURCE
#include "point.h"
#include "secret.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(memory, size)
#define VALGRIND_MAKE_MEM_DEFINED(memory, size)
#endif

static const struct kernel KERNEL = KERNEL_NAMED("test", "test");
static const u256 ZERO, ONE = {{1}};

static u256 k[KERNEL_MAX_COUNT], x[KERNEL_MAX_COUNT];
static size_t queued, agreed;
static void *workspace;

static void expect(bool holds, const char *what, const u256 *a) {
    if (!holds) {
        printf("%s: %016" PRIx64 "%016" PRIx64 "%016" PRIx64 "%016" PRIx64 "\n", what, a->limb[3], a->limb[2],
               a->limb[1], a->limb[0]);
        exit(EXIT_FAILURE);
    }
    agreed++;
}

/* SplitMix64, from a fixed seed. */
static uint64_t next_word(void) {
    static uint64_t state = 256;
    uint64_t word = state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

#ifdef WITHOUT_LIBCRYPTO
static bool is_x_of(const u256 *found, const u256 *scalar) {
    u256 expected, y;
    point_multiply(&expected, &y, scalar);
    return memcmp(found, &expected, sizeof expected) == 0;
}
#else
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

static bool is_x_of(const u256 *found, const u256 *scalar) {
    static EC_GROUP *group;
    static EC_POINT *point;
    static BN_CTX *context;
    static BIGNUM *number;
    if (group == NULL) {
        group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
        point = EC_POINT_new(group);
        context = BN_CTX_new();
        number = BN_new();
    }
    u256 expected;
    return BN_lebin2bn((const uint8_t *)scalar, U256_BYTES, number) &&
           EC_POINT_mul(group, point, number, NULL, NULL, context) &&
           EC_POINT_get_affine_coordinates(group, point, number, NULL, context) &&
           BN_bn2lebinpad(number, (uint8_t *)&expected, U256_BYTES) == U256_BYTES &&
           memcmp(found, &expected, sizeof expected) == 0;
}
#endif

/* To Valgrind the scalars are undefined while the kernel runs, so a branch or an address that follows one is an error. */
static void flush(void) {
    VALGRIND_MAKE_MEM_UNDEFINED(k, sizeof k);
    multiply_all(x, k, queued, workspace);
    VALGRIND_MAKE_MEM_DEFINED(k, sizeof k);
    VALGRIND_MAKE_MEM_DEFINED(x, sizeof x);
    for (size_t i = 0; i < queued; i++) {
        expect(is_x_of(&x[i], &k[i]), "wrong x for k", &k[i]);
    }
    queued = 0;
}

static void check(const u256 *scalar) {
    if (mod_is_unit(scalar, &P256_ORDER)) {
        k[queued++] = *scalar;
    }
    if (queued == KERNEL_MAX_COUNT) {
        flush();
    }
}

static void check_random(size_t count) {
    while (agreed + queued < count) {
        check(&(u256){{next_word(), next_word(), next_word(), next_word()}});
    }
    flush();
}

/*
 * d·2^s, its neighbours and their negatives. That is the tiny scalars, those near n, and each k = 2·d·2^s that makes
 * an addition double or cancel when windows are cut in one way or another. Then the counts that leave lanes empty.
 */
static void check_edges(void) {
    for (uint64_t digit = 1; digit < 128; digit += 2) {
        u256 multiple = {{digit}}, other;
        for (int shift = 0; shift <= 257; shift++) {
            check(&multiple);
            mod_subtract(&other, &ZERO, &multiple, &P256_ORDER);
            check(&other);
            if (digit == 1) {
                mod_add(&other, &multiple, &ONE, &P256_ORDER);
                check(&other);
                mod_subtract(&other, &multiple, &ONE, &P256_ORDER);
                check(&other);
            }
            mod_add(&multiple, &multiple, &multiple, &P256_ORDER);
        }
    }
    flush();
    for (size_t count = 1; count <= LOOK_UPS_AT_ONCE * LANES + 1; count++) {
        check_random(agreed + count);
    }
}

/* An element's value mod p, by Horner's rule in modular.c's arithmetic. */
LANES_TARGET static u256 value_of(const element *a, int lane) {
    u256 value = ZERO;
    for (int i = TOP; i >= 0; i--) {
        for (int bit = 0; bit < LIMB_BITS; bit++) {
            mod_add(&value, &value, &value, &P256_FIELD);
        }
        mod_add(&value, &value, &(u256){{LANE(a->limb[i], lane)}}, &P256_FIELD);
    }
    return value;
}

/* Each limb is at its least, at its most, or anywhere between. */
LANES_TARGET static void draw_tight(element *a) {
    for (int i = 0; i < LIMBS; i++) {
        uint64_t most = i == TOP ? (UINT64_C(2) << TOP_BITS) - 1 : LIMB_MASK;
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t choices[] = {0, most, most, next_word() & most};
            LANE(a->limb[i], lane) = choices[next_word() % 4];
        }
    }
}

LANES_TARGET static void expect_tight(const element *a, int lane, const u256 *value, const u256 *expected) {
    bool tight = LANE(a->limb[TOP], lane) >> TOP_BITS < 2;
    for (int i = 0; i < TOP; i++) {
        tight &= LANE(a->limb[i], lane) <= LIMB_MASK;
    }
    expect(tight && memcmp(value, expected, sizeof *value) == 0, "not tight, or not equal to", expected);
}

LANES_TARGET static void expect_product(const element *product, int lane, const u256 *a, const u256 *b) {
    u256 expected, value = value_of(product, lane);
    mont_multiply(&expected, a, b, &P256_FIELD);
    widen_form(&value);
    expect_tight(product, lane, &value, &expected);
}

/* The loosest expressions of lanes_curve.h and point.c, on limbs at their bounds, which random scalars never reach. */
LANES_TARGET static void check_bounds(void) {
    element a, b, c, loose, product, squared, tightened;
    draw_tight(&a);
    draw_tight(&b);
    draw_tight(&c);
    loose = a;
    negate_where(&loose, broadcast(UINT64_MAX));
    difference(&loose, &loose, &b);
    multiply(&product, &c, &loose);
    square(&squared, &c);
    subtract(&tightened, &c, &a);
    subtract(&tightened, &tightened, &b);
    subtract(&tightened, &tightened, &b);
    tighten(&tightened);

    for (int lane = 0; lane < LANES; lane++) {
        u256 va = value_of(&a, lane), vb = value_of(&b, lane), vc = value_of(&c, lane), expected;
        mod_subtract(&expected, &ZERO, &va, &P256_FIELD);
        mod_subtract(&expected, &expected, &vb, &P256_FIELD);
        expect_product(&product, lane, &vc, &expected);
        expect_product(&squared, lane, &vc, &vc);
        mod_add(&expected, &expected, &vc, &P256_FIELD);
        mod_subtract(&expected, &expected, &vb, &P256_FIELD);
        u256 value = value_of(&tightened, lane);
        expect_tight(&tightened, lane, &value, &expected);
    }
}

static void check_self_test(void) {
    expect(kernel_passes_self_test(&KERNEL), "a sound kernel failed", &ZERO);
    uint64_t wrong[2 * LIMBS] = {1};
    row_store(&table[20], 0, wrong);
    row_store(&table[20], WINDOW_POINTS - 1, wrong);
    expect(!kernel_passes_self_test(&KERNEL), "a kernel with a wrong table passed", &ZERO);
}

int main(int count, char **arguments) {
    const char *task = count > 1 ? arguments[1] : "";
    workspace = secret_allocate(KERNEL.workspace_bytes);
    if (workspace == NULL) {
        return EXIT_FAILURE;
    }
    KERNEL.prepare();
    if (strcmp(task, "random") == 0 && count == 3) {
        check_random(strtoul(arguments[2], NULL, 10));
    } else if (strcmp(task, "edges") == 0) {
        check_edges();
    } else if (strcmp(task, "self-test") == 0) {
        check_self_test();
    } else if (strcmp(task, "bounds") == 0) {
        for (int round = 0; round < 8000 / LANES; round++) {
            check_bounds();
        }
    }
    printf("%zu\n", agreed);
    return EXIT_SUCCESS;
}
