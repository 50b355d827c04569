#include "batch.h"

#include <stdalign.h>

#include "kernel.h"
#include "secret.h"

enum { BATCH_SIZE = KERNEL_MAX_COUNT };

struct batch {
    u256 k[BATCH_SIZE];
    u256 x[BATCH_SIZE];
    u256 scratch[BATCH_SIZE];
    struct one_time_key keys[BATCH_SIZE];
    alignas(KERNEL_ALIGNMENT) unsigned char workspace[]; /* The kernel's. */
};

size_t batch_bytes(void) {
    return sizeof(struct batch) + kernel_chosen()->workspace_bytes;
}

static void compute_keys(struct batch *batch, size_t count) {
    kernel_for(count)->multiply_all(batch->x, batch->k, count, batch->workspace);
    mont_invert_all(batch->k, batch->scratch, count, &P256_ORDER);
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
    bool ok = ecdsa_draw_scalars(batch->k, count);
    if (ok) {
        compute_keys(batch, count);
        pool_add(pool, batch->keys, count);
    }
    secret_erase(batch, batch_bytes());
    return ok;
}
