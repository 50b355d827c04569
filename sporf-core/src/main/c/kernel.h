/* The kernels for the off-line step, and the choice among them. */
#ifndef SPORF_KERNEL_H
#define SPORF_KERNEL_H

#include "modular.h"

/* A call costs an inversion a window. More would outgrow the cache; fewer, and point.h is as quick. */
enum { KERNEL_MAX_COUNT = 2048, KERNEL_MIN_COUNT = 16 };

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

extern const struct kernel KERNEL_IFMA, KERNEL_AVX2, KERNEL_64;

/* Whether a prepared kernel agrees with point.h, on edge scalars and random ones in every lane. */
bool kernel_passes_self_test(const struct kernel *kernel);

/*
 * Picks the first kernel that this CPU runs and that passes its self-test, among those with this id or "auto" for all.
 * KERNEL_64 is allowed under any id. Returns the name of one that failed its test, or NULL. Once, before any batch.
 */
const char *kernel_choose(const char *id);

/* If none has passed, a stand-in that calls point.h for each k. */
const struct kernel *kernel_chosen(void);

/* The chosen one, or that stand-in if it is quicker for so few. */
const struct kernel *kernel_for(size_t count);

#endif
