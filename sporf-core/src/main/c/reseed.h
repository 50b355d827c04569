/*
 * Tells whether the kernel has reseeded its generator since some moment. It does so when a hypervisor reports a restored
 * or cloned VM through vmgenid, and also every minute. No call says that it has. But getrandom in the vDSO (Linux 6.11)
 * works from a state that the caller keeps, and takes a new key after a reseed. So a copy of a state repeats its output
 * until then, and no longer. That output is not secret, and nothing is made from it.
 */
#ifndef SPORF_RESEED_H
#define SPORF_RESEED_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { RESEED_STATE_BYTES = 256 };

typedef ssize_t reseed_generator(void *out, size_t length, unsigned flags, void *state, size_t state_bytes);

struct reseed_mark {
    reseed_generator *generator; /* NULL if there is no way to tell. */
    size_t state_bytes;
    uint64_t output;
    unsigned char state[RESEED_STATE_BYTES];
};

/* The vDSO's, or NULL. */
reseed_generator *reseed_find_generator(void);

/* Marks this moment. */
void reseed_mark(struct reseed_mark *mark, reseed_generator *generator);

/* Makes no system call until it is true. Any number of threads may ask. */
bool reseed_since(const struct reseed_mark *mark);

#endif
