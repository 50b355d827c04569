#include "ecdsa.h"
#include "kernel.h"
#include "secret.h"

/* The random ones fill each lane of the widest look-up twice. */
enum { TEST_EDGES = 16, TEST_COUNT = 2 * TEST_EDGES + 64 };

static bool agrees_with_single(const u256 *k, const u256 *x) {
    u256 expected, y;
    point_multiply(&expected, &y, k);
    return memcmp(&expected, x, sizeof expected) == 0;
}

bool kernel_passes_self_test(const struct kernel *kernel) {
    u256 k[TEST_COUNT], x[TEST_COUNT];
    void *workspace = secret_allocate(kernel->workspace_bytes);
    if (workspace == NULL) {
        return false;
    }
    bool ok = ecdsa_draw_scalars(k, TEST_COUNT);
    for (uint64_t i = 0; i < TEST_EDGES; i++) {
        k[2 * i] = (u256){{i + 1}};
        mod_subtract(&k[2 * i + 1], &(u256){{0}}, &k[2 * i], &P256_ORDER);
    }
    kernel->multiply_all(x, k, TEST_COUNT, workspace);
    for (size_t i = 0; ok && i < TEST_COUNT; i++) {
        ok = agrees_with_single(&k[i], &x[i]);
    }
    secret_free(workspace, kernel->workspace_bytes);
    return ok;
}
