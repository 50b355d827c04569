/* Where secrets come from, and how they go. vault.h is where they live. */
#ifndef SPORF_SECRET_H
#define SPORF_SECRET_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Zeroed, page-aligned memory that is erased when it is freed, and has no other protection. NULL on failure. */
void *secret_allocate(size_t size);

/* Erases and frees. The size is the one that was allocated. */
void secret_free(void *memory, size_t size);

/* Asks the kernel every time: a generator in this process would be copied along with a cloned VM. */
bool secret_random(void *memory, size_t size);

static inline void secret_erase(void *memory, size_t size) {
    memset(memory, 0, size);
    /* The compiler must assume that the zeros are read. */
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#endif
