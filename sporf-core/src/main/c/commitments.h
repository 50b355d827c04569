/*
 * What the paper's one-time schemes do with secrets; Keeper.java has the formulas. Each operand that is a secret is a
 * ticket, and the second trapdoor's is empty in a scheme that has only one. A result fills `out`, whose length the
 * caller sets. Functions return false if an operand is malformed or libcrypto fails, and leave secrets on the stack.
 */
#ifndef SPORF_COMMITMENTS_H
#define SPORF_COMMITMENTS_H

#include "bignum.h"
#include "ticket.h"

/* What an on-line step takes: for each trapdoor, a public scalar. */
struct opening {
    const struct number *k;
    const struct number *first, *m;
    const struct number *second, *s;
    const struct number *modulus;
};

/* A group's order comes with 2^512 modulo it after it, in the same width. */
bool dl_point(struct number *out, const struct seed *seed, const struct number *k);
bool dl_power(struct number *out, const struct seed *seed, const struct number *k, const struct number *order,
              const struct number *base, const struct number *modulus);
bool dl_open(struct number *out, const struct seed *seed, const struct opening *opening);

bool rsa_power(struct number *out, const struct seed *seed, const struct number *k, const struct number *e,
               const struct number *n);
bool rsa_open(struct number *out, const struct seed *seed, const struct opening *opening);

bool chain_link(struct number *out, const struct seed *seed, const struct number *starts, const struct number *id,
                uint8_t chain, uint8_t position);

#endif
