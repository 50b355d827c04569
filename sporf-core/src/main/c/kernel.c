#include "kernel.h"

#include <string.h>

/* The fastest comes first. */
static const struct kernel *const KERNELS[] = {
#ifdef __x86_64__
    &KERNEL_IFMA,
    &KERNEL_AVX2,
#endif
    NULL,
};

static const struct kernel *chosen;

const char *kernel_choose(const char *id) {
    const char *failed = NULL;
    chosen = NULL;
    for (size_t i = 0; chosen == NULL && KERNELS[i] != NULL; i++) {
        const struct kernel *kernel = KERNELS[i];
        if ((strcmp(id, "auto") == 0 || strcmp(id, kernel->id) == 0) && kernel->supported()) {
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
