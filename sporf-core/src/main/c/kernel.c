#include "kernel.h"

#include <string.h>

#include "point.h"

/* The fastest comes first. */
static const struct kernel *const KERNELS[] = {
#ifdef __x86_64__
    &KERNEL_IFMA,
    &KERNEL_AVX2,
#endif
    &KERNEL_64,
};

static void multiply_one_by_one(u256 *x, const u256 *k, size_t count, __attribute__((unused)) void *workspace) {
    for (size_t i = 0; i < count; i++) {
        u256 y;
        point_multiply(&x[i], &y, &k[i]);
    }
}

static const struct kernel NO_KERNEL = {.name = "no kernel", .multiply_all = multiply_one_by_one};

static const struct kernel *chosen = &NO_KERNEL;

const char *kernel_choose(const char *id) {
    const char *failed = NULL;
    chosen = &NO_KERNEL;
    for (size_t i = 0; chosen == &NO_KERNEL && i < sizeof KERNELS / sizeof *KERNELS; i++) {
        const struct kernel *kernel = KERNELS[i];
        bool allowed = kernel == &KERNEL_64 || strcmp(id, "auto") == 0 || strcmp(id, kernel->id) == 0;
        if (allowed && kernel->supported()) {
            kernel->prepare();
            if (kernel_passes_self_test(kernel)) {
                chosen = kernel;
            } else {
                failed = kernel->name;
            }
        }
    }
    return failed;
}

const struct kernel *kernel_chosen(void) {
    return chosen;
}

const struct kernel *kernel_for(size_t count) {
    return count < KERNEL_MIN_COUNT ? &NO_KERNEL : chosen;
}
