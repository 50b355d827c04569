#define _DEFAULT_SOURCE

#include "secret.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *secret_allocate(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void secret_free(void *memory, size_t size) {
    secret_erase(memory, size);
    (void)munmap(memory, size);
}

/* Not libc's getrandom: old glibcs have none, and new ones keep a generator's state outside the vault. */
bool secret_random(void *memory, size_t size) {
    unsigned char *next = memory;
    while (size > 0) {
        long got = syscall(SYS_getrandom, next, size, 0L);
        if (got > 0) {
            next += got;
            size -= (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}
