/* Where secrets come from, where they live, and how they go. */
#ifndef SPORF_SECRET_H
#define SPORF_SECRET_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Zeroed, page-aligned memory that stays out of core dumps, child processes and, if allowed, swap. NULL on failure. */
void *secret_allocate(size_t size);

/* Erases and frees. The size is the one that was allocated. */
void secret_free(void *memory, size_t size);

/* Erases the stack below the caller, where the functions that it has called spilled their registers. */
void secret_erase_stack(void);

/* Asks the kernel every time: a generator in this process would be copied along with a cloned VM. */
bool secret_random(void *memory, size_t size);

static inline void secret_erase(void *memory, size_t size) {
    memset(memory, 0, size);
    /* The compiler must assume that the zeros are read. */
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#endif
