#include "batch.h"

#include "curve.h"
#include "secret.h"

enum { BATCH_SIZE = 256 };

struct batch {
    u256 k[BATCH_SIZE];
    u256 x[BATCH_SIZE];
    u256 z[BATCH_SIZE];
    u256 scratch[BATCH_SIZE];
    struct one_time_key keys[BATCH_SIZE];
};

struct batch *batch_new(void) {
    return secret_allocate(sizeof(struct batch));
}

void batch_free(struct batch *batch) {
    secret_free(batch, sizeof *batch);
}

/* From plain values to the Montgomery forms of their inverses. */
static void invert(u256 *values, u256 *scratch, size_t count, const struct modulus *mod) {
    for (size_t i = 0; i < count; i++) {
        mont_from_plain(&values[i], &values[i], mod);
    }
    mont_invert_all(values, scratch, count, mod);
}

/* r = (x/z² mod p) mod n. No z is zero, since no k is a multiple of n. */
static void compute_r(struct batch *batch, size_t count) {
    invert(batch->z, batch->scratch, count, &P256_FIELD);
    for (size_t i = 0; i < count; i++) {
        mont_multiply(&batch->z[i], &batch->z[i], &batch->z[i], &P256_FIELD);
        mont_multiply(&batch->x[i], &batch->x[i], &batch->z[i], &P256_FIELD);
        mod_reduce(&batch->keys[i].r, &batch->x[i], &P256_ORDER);
    }
}

static void compute_k_inverse(struct batch *batch, size_t count) {
    invert(batch->k, batch->scratch, count, &P256_ORDER);
    for (size_t i = 0; i < count; i++) {
        batch->keys[i].k_inverse = batch->k[i];
    }
}

bool batch_fill(struct batch *batch, struct pool *pool) {
    size_t room = pool_room(pool);
    size_t count = room < BATCH_SIZE ? room : BATCH_SIZE;
    if (count == 0) {
        return true;
    }
    bool ok = ecdsa_draw_scalars(batch->k, count) && curve_multiply_all(batch->x, batch->z, batch->k, count);
    if (ok) {
        compute_r(batch, count);
        compute_k_inverse(batch, count);
        pool_add(pool, batch->keys, count);
    }
    secret_erase(batch, sizeof *batch);
    return ok;
}
