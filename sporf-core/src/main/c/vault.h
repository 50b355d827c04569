/*
 * Where secrets live: pages that are locked, fenced by guard pages, left out of core dumps, wiped on fork and shut by a
 * protection key, as far as this host allows. Only a step that the vault runs may touch them. Any number of threads
 * may use a vault.
 */
#ifndef SPORF_VAULT_H
#define SPORF_VAULT_H

#include <stddef.h>

#include "cpu.h"

/* The same bits as in dev.sporf.internal.key.Safeguard. */
enum safeguard {
    OFF_HEAP = 1 << 0,
    GUARDED = 1 << 1,
    LOCKED = 1 << 2,
    NOT_DUMPED = 1 << 3,
    WIPED_ON_FORK = 1 << 4,
    KEYED = 1 << 5,
    SCRUBBED = 1 << 6,
    NOT_COPIED = 1 << 7, /* By libcrypto. The vault's user takes this one away. */
};

struct vault;

/* One that does not protect has plain pages, and just calls its steps. NULL on failure. */
struct vault *vault_new(bool protect);

/* After all that it allocated has been released. */
void vault_free(struct vault *vault);

/* Those that every page so far has had. */
unsigned vault_safeguards(const struct vault *vault);

/* Zeroed and page-aligned. NULL on failure. Like vault_release, not for use inside a step. */
void *vault_allocate(struct vault *vault, size_t size);

/* Erases and frees. The size is the one that was allocated. */
void vault_release(struct vault *vault, void *memory, size_t size);

/*
 * Runs a step with the pages open to this thread, on a stack that is itself in the vault, and erases that stack and the
 * registers. The step must not start a thread or call into Java. False if it fails, or there is no memory for a stack.
 */
bool vault_run(struct vault *vault, cpu_step *step, void *argument);

/* The same on a stack of 12 KB, which is quicker to erase. A step that outgrows it faults on a guard page. */
bool vault_run_small(struct vault *vault, cpu_step *step, void *argument);

/* The same with no system call, for a step that takes under a kilobyte of stack: it uses the thread's own. */
bool vault_run_briefly(struct vault *vault, cpu_step *step, void *argument);

#endif
