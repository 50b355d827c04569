#define _DEFAULT_SOURCE

#include "pkey.h"

#include <sys/syscall.h>

#if defined(__x86_64__) && defined(SYS_pkey_alloc)
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Key 0 is that of all other memory, so it is never allocated. */
enum { NO_KEY = 0, DENY_ACCESS = 1, BITS_PER_KEY = 2, KEY_BITS = 3 };

static atomic_int key;
static pthread_once_t key_sought = PTHREAD_ONCE_INIT;

static void allocate_key(void) {
    long allocated = syscall(SYS_pkey_alloc, 0L, (long)DENY_ACCESS);
    key = allocated > 0 ? (int)allocated : NO_KEY;
}

bool pkey_tag(void *pages, size_t size) {
    pthread_once(&key_sought, allocate_key);
    return key != NO_KEY && syscall(SYS_pkey_mprotect, pages, size, (long)(PROT_READ | PROT_WRITE), (long)key) == 0;
}

/* Leaves the rights to other keys as they are. */
static void set_rights(uint32_t rights) {
    int ours = key;
    if (ours != NO_KEY) {
        uint32_t all;
        __asm__ volatile("rdpkru" : "=a"(all) : "c"(0) : "rdx");
        all = (all & ~((uint32_t)KEY_BITS << (BITS_PER_KEY * ours))) | rights << (BITS_PER_KEY * ours);
        __asm__ volatile("wrpkru" : : "a"(all), "c"(0), "d"(0) : "memory");
    }
}

void pkey_open(void) {
    set_rights(0);
}

void pkey_shut(void) {
    set_rights(DENY_ACCESS);
}

void pkey_release(void) {
    int ours = atomic_exchange(&key, NO_KEY);
    if (ours != NO_KEY) {
        (void)syscall(SYS_pkey_free, (long)ours);
    }
}
#else
bool pkey_tag(__attribute__((unused)) void *pages, __attribute__((unused)) size_t size) {
    return false;
}

void pkey_open(void) {}
void pkey_shut(void) {}
void pkey_release(void) {}
#endif
