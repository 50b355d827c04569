#define _DEFAULT_SOURCE

#include "vault.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pkey.h"
#include "secret.h"

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

enum { DEEP_STACK_BYTES = 64 * 1024, SMALL_STACK_BYTES = 12 * 1024, EVERY_SAFEGUARD = 2 * NOT_COPIED - 1 };

struct stack {
    unsigned char *pages;
    struct stack *next;
};

/* Stacks of one size, as many as there have been threads on them at once. */
struct stacks {
    size_t bytes;
    struct stack *idle;
};

struct vault {
    bool protects;
    atomic_uint safeguards;
    pthread_mutex_t lending;
    struct stacks deep, small;
};

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t whole_pages(size_t size) {
    return (size + page_bytes() - 1) / page_bytes() * page_bytes();
}

static void unmap_with_guards(unsigned char *pages, size_t size) {
    (void)munmap(pages - page_bytes(), size + 2 * page_bytes());
}

static void *map_between_guards(size_t size) {
    unsigned char *first_guard = mmap(NULL, size + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (first_guard == MAP_FAILED) {
        return NULL;
    }
    unsigned char *pages = first_guard + page_bytes();
    if (mprotect(pages, size, PROT_READ | PROT_WRITE) != 0) {
        unmap_with_guards(pages, size);
        return NULL;
    }
    return pages;
}

static void note(struct vault *vault, enum safeguard safeguard, bool granted) {
    if (!granted) {
        atomic_fetch_and(&vault->safeguards, ~(unsigned)safeguard);
    }
}

/* Each may be refused, by the host, a sandbox or a limit, and signing is right without it. */
static void protect(struct vault *vault, void *pages, size_t size) {
    note(vault, NOT_DUMPED, madvise(pages, size, MADV_DONTDUMP) == 0);
    /* Before Linux 4.14, the child can only be denied the pages altogether. */
    note(vault, WIPED_ON_FORK, madvise(pages, size, MADV_WIPEONFORK) == 0 || madvise(pages, size, MADV_DONTFORK) == 0);
    note(vault, LOCKED, mlock(pages, size) == 0);
    /* Last, since mlock cannot bring in pages that are shut. */
    note(vault, KEYED, pkey_tag(pages, size));
}

void *vault_allocate(struct vault *vault, size_t size) {
    if (!vault->protects) {
        return secret_allocate(size);
    }
    void *pages = map_between_guards(whole_pages(size));
    if (pages != NULL) {
        protect(vault, pages, whole_pages(size));
    }
    return pages;
}

void vault_release(struct vault *vault, void *memory, size_t size) {
    if (!vault->protects) {
        secret_free(memory, size);
        return;
    }
    pkey_open();
    secret_erase(memory, size);
    pkey_shut();
    unmap_with_guards(memory, whole_pages(size));
}

static struct stack *new_stack(struct vault *vault, size_t bytes) {
    struct stack *stack = malloc(sizeof *stack);
    if (stack != NULL && (stack->pages = vault_allocate(vault, bytes)) == NULL) {
        free(stack);
        return NULL;
    }
    return stack;
}

static struct stack *borrow_stack(struct vault *vault, struct stacks *stacks) {
    pthread_mutex_lock(&vault->lending);
    struct stack *stack = stacks->idle;
    if (stack != NULL) {
        stacks->idle = stack->next;
    }
    pthread_mutex_unlock(&vault->lending);
    return stack != NULL ? stack : new_stack(vault, stacks->bytes);
}

static void return_stack(struct vault *vault, struct stacks *stacks, struct stack *stack) {
    pthread_mutex_lock(&vault->lending);
    stack->next = stacks->idle;
    stacks->idle = stack;
    pthread_mutex_unlock(&vault->lending);
}

/* Returns the set that was blocked before. pthread_sigmask would let libc's own signals through. */
static uint64_t block_signals(uint64_t set) {
    uint64_t before = 0;
    (void)syscall(SYS_rt_sigprocmask, (long)SIG_SETMASK, &set, &before, sizeof set);
    return before;
}

static bool run_on(struct vault *vault, struct stacks *stacks, cpu_step *step, void *argument) {
    if (!vault->protects) {
        return step(argument);
    }
    struct stack *stack = borrow_stack(vault, stacks);
    if (stack == NULL) {
        return false;
    }
    /* A handler starts with the key shut, and so would fault on this stack. */
    uint64_t blocked = block_signals(UINT64_MAX);
    pkey_open();
    bool ok = cpu_call_on(stack->pages + stacks->bytes, step, argument);
    cpu_erase_registers();
    secret_erase(stack->pages, stacks->bytes);
    pkey_shut();
    block_signals(blocked);
    return_stack(vault, stacks, stack);
    return ok;
}

bool vault_run(struct vault *vault, cpu_step *step, void *argument) {
    return run_on(vault, &vault->deep, step, argument);
}

bool vault_run_small(struct vault *vault, cpu_step *step, void *argument) {
    return run_on(vault, &vault->small, step, argument);
}

bool vault_run_briefly(struct vault *vault, cpu_step *step, void *argument) {
    if (!vault->protects) {
        return step(argument);
    }
    pkey_open();
    bool ok = step(argument);
    pkey_shut();
    /* In this order, or a signal between the two would put the registers back on the stack. */
    cpu_erase_registers();
    cpu_erase_stack();
    return ok;
}

struct vault *vault_new(bool protect) {
    struct vault *vault = malloc(sizeof *vault);
    if (vault != NULL) {
        *vault = (struct vault){
            .protects = protect,
            .safeguards = protect ? EVERY_SAFEGUARD : OFF_HEAP,
            .lending = PTHREAD_MUTEX_INITIALIZER,
            .deep.bytes = DEEP_STACK_BYTES,
            .small.bytes = SMALL_STACK_BYTES,
        };
        note(vault, SCRUBBED, CPU_IS_KNOWN);
    }
    return vault;
}

unsigned vault_safeguards(const struct vault *vault) {
    return vault->safeguards;
}

static void free_stacks(struct vault *vault, struct stacks *stacks) {
    while (stacks->idle != NULL) {
        struct stack *stack = borrow_stack(vault, stacks);
        vault_release(vault, stack->pages, stacks->bytes);
        free(stack);
    }
}

void vault_free(struct vault *vault) {
    free_stacks(vault, &vault->deep);
    free_stacks(vault, &vault->small);
    free(vault);
}
