#include "ticket.h"

#include <string.h>

void ticket_block(uint8_t out[HMAC_BYTES], const struct seed *seed, const struct ticket *ticket, uint32_t index) {
    uint8_t message[sizeof ticket->random + sizeof index];
    memcpy(message, ticket->random, sizeof ticket->random);
    memcpy(message + sizeof ticket->random, &index, sizeof index);
    hmac_sha256(out, seed->bytes, message, sizeof message);
}

/* Subtracts, and does not stop at the first byte that differs. */
static bool is_in_range(const uint8_t *number, const uint8_t *bound, size_t length) {
    uint32_t borrow = 0, any = 0;
    for (size_t i = length; i-- > 0;) {
        borrow = ((uint32_t)number[i] - bound[i] - borrow) >> 31;
        any |= number[i];
    }
    return borrow & (any != 0);
}

/* By rejection, since reducing would bias it. How many candidates were rejected tells nothing about the next. */
void ticket_number(uint8_t *out, const struct seed *seed, const struct ticket *ticket, const uint8_t *bound,
                   size_t length) {
    uint8_t top_mask = UINT8_MAX;
    while (top_mask >> 1 >= bound[0]) {
        top_mask >>= 1;
    }
    uint32_t index = 0;
    do {
        for (size_t at = 0; at < length; at += HMAC_BYTES) {
            uint8_t block[HMAC_BYTES];
            ticket_block(block, seed, ticket, index++);
            memcpy(out + at, block, length - at < HMAC_BYTES ? length - at : HMAC_BYTES);
        }
        out[0] &= top_mask;
    } while (!is_in_range(out, bound, length));
}
