#include "batch.h"

#include <stdalign.h>

#include "curve.h"
#include "kernel.h"
#include "secret.h"

enum { BATCH_SIZE = KERNEL_MAX_COUNT };

struct batch {
    u256 k[BATCH_SIZE];
    u256 x[BATCH_SIZE];
    u256 z[BATCH_SIZE];
    u256 scratch[BATCH_SIZE];
    struct one_time_key keys[BATCH_SIZE];
    alignas(KERNEL_ALIGNMENT) unsigned char workspace[]; /* The kernel's. */
};

size_t batch_bytes(void) {
    const struct kernel *kernel = kernel_chosen();
    return sizeof(struct batch) + (kernel == NULL ? 0 : kernel->workspace_bytes);
}

/* From plain values to the Montgomery forms of their inverses. */
static void invert(u256 *values, u256 *scratch, size_t count, const struct modulus *mod) {
    for (size_t i = 0; i < count; i++) {
        mont_from_plain(&values[i], &values[i], mod);
    }
    mont_invert_all(values, scratch, count, mod);
}

/* The affine x is x/z². No z is zero, since no k is a multiple of n. */
static bool compute_x_by_libcrypto(struct batch *batch, size_t count) {
    if (!curve_multiply_all(batch->x, batch->z, batch->k, count)) {
        return false;
    }
    invert(batch->z, batch->scratch, count, &P256_FIELD);
    for (size_t i = 0; i < count; i++) {
        mont_multiply(&batch->z[i], &batch->z[i], &batch->z[i], &P256_FIELD);
        mont_multiply(&batch->x[i], &batch->x[i], &batch->z[i], &P256_FIELD);
    }
    return true;
}

/* libcrypto would be quicker, but it copies each k into memory of its own. */
static void compute_x_one_by_one(struct batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        u256 y;
        point_multiply(&batch->x[i], &y, &batch->k[i]);
    }
}

static bool compute_x(struct batch *batch, size_t count) {
    const struct kernel *kernel = kernel_chosen();
    if (kernel == NULL) {
        return compute_x_by_libcrypto(batch, count);
    }
    if (count < KERNEL_MIN_COUNT) {
        compute_x_one_by_one(batch, count);
    } else {
        kernel->multiply_all(batch->x, batch->k, count, batch->workspace);
    }
    return true;
}

static void compute_keys(struct batch *batch, size_t count) {
    invert(batch->k, batch->scratch, count, &P256_ORDER);
    for (size_t i = 0; i < count; i++) {
        mod_reduce(&batch->keys[i].r, &batch->x[i], &P256_ORDER);
        batch->keys[i].k_inverse = batch->k[i];
    }
}

bool batch_fill(struct batch *batch, struct pool *pool) {
    size_t room = pool_room(pool);
    size_t count = room < BATCH_SIZE ? room : BATCH_SIZE;
    if (count == 0) {
        return true;
    }
    bool ok = ecdsa_draw_scalars(batch->k, count) && compute_x(batch, count);
    if (ok) {
        compute_keys(batch, count);
        pool_add(pool, batch->keys, count);
    }
    secret_erase(batch, batch_bytes());
    return ok;
}
