/* The vector kernels for the off-line step, and the choice among them. */
#ifndef SPORF_KERNEL_H
#define SPORF_KERNEL_H

#include "modular.h"

/* A call costs 42 inversions whatever its count. More would outgrow the cache; fewer, and point.h is as quick. */
enum { KERNEL_MAX_COUNT = 2048, KERNEL_MIN_COUNT = 8 };

enum { KERNEL_ALIGNMENT = 64 };

struct kernel {
    const char *id;
    const char *name;
    bool (*supported)(void);

    /* Computes its table. Once, before multiply_all. */
    void (*prepare)(void);

    /* The affine x of k·G, for each k from 1 to n - 1. It leaves secrets in the workspace and on the stack. */
    void (*multiply_all)(u256 *x, const u256 *k, size_t count, void *workspace);
    size_t workspace_bytes;
};

extern const struct kernel KERNEL_IFMA, KERNEL_AVX2;

/* Whether a prepared kernel agrees with libcrypto, on edge scalars and random ones in every lane. */
bool kernel_passes_self_test(const struct kernel *kernel);

/*
 * Picks the first kernel that this CPU runs and that passes its self-test, among those with this id or "auto" for all.
 * Returns the name of one that failed its test, or NULL. Once, before any batch is made.
 */
const char *kernel_choose(const char *id);

/* NULL if libcrypto does the work. */
const struct kernel *kernel_chosen(void);

#endif
