/*
 * The trapdoors and one-time secrets of the paper's schemes are never stored. Each is derived when it is needed, by
 * HMAC, from a seed in a vault and a random ticket that Java keeps. So a pool of any size needs one locked page, a
 * ticket is worth nothing without the seed, and erasing the seed erases them all.
 */
#ifndef SPORF_TICKET_H
#define SPORF_TICKET_H

#include <stdbool.h>
#include <stdint.h>

#include "hmac.h"

struct seed {
    uint8_t bytes[HMAC_BYTES];
};

struct ticket {
    uint8_t random[32];
    uint8_t inverted; /* For a DL scalar: whether the ticket stands for the inverse of its number. */
};

/* Any of a ticket's blocks, which are independent and uniform. */
void ticket_block(uint8_t out[HMAC_BYTES], const struct seed *seed, const struct ticket *ticket, uint32_t index);

/* A ticket's number: uniform from 1 to bound - 1, and big-endian. The bound is above 1, with no zero byte in front. */
void ticket_number(uint8_t *out, const struct seed *seed, const struct ticket *ticket, const uint8_t *bound,
                   size_t length);

#endif
