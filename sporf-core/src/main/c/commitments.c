#include "commitments.h"

#include <string.h>

#include "point.h"

static const struct ticket *ticket_in(const struct number *operand) {
    return operand->length == sizeof(struct ticket) ? (const struct ticket *)operand->bytes : NULL;
}

static bool is_odd_modulus(const struct number *n) {
    return n->length > 0 && n->bytes[0] != 0 && n->bytes[n->length - 1] % 2 == 1 && (n->length > 1 || n->bytes[0] > 1);
}

/* DL. Scalars are modulo a prime order, which fills its top byte. */

struct scalars {
    struct modulus order;
    const uint8_t *order_bytes;
    size_t length;
};

static u256 widen(const uint8_t *bytes, size_t length) {
    uint8_t wide[U256_BYTES] = {0};
    memcpy(wide + U256_BYTES - length, bytes, length);
    u256 value;
    u256_from_bytes(&value, wide);
    return value;
}

static void narrow(struct number *out, const u256 *value, size_t length) {
    uint8_t wide[U256_BYTES];
    u256_to_bytes(wide, value);
    memcpy(out->bytes, wide + U256_BYTES - length, length);
    out->length = length;
}

static bool scalars_modulo(struct scalars *scalars, const struct number *order) {
    size_t length = order->length / 2;
    if (length == 0 || length > U256_BYTES || order->bytes[0] < 0x80) {
        return false;
    }
    u256 n = widen(order->bytes, length), r_squared = widen(order->bytes + length, length);
    *scalars = (struct scalars){mod_of(&n, &r_squared), order->bytes, length};
    return true;
}

static bool public_scalar(u256 *out, const struct number *operand, const struct scalars *scalars) {
    if (operand->length != scalars->length) {
        return false;
    }
    *out = widen(operand->bytes, operand->length);
    mod_reduce(out, out, &scalars->order);
    return true;
}

static bool secret_scalar(u256 *out, const struct seed *seed, const struct number *operand,
                          const struct scalars *scalars) {
    const struct ticket *ticket = ticket_in(operand);
    if (ticket == NULL) {
        return false;
    }
    uint8_t bytes[U256_BYTES];
    ticket_number(bytes, seed, ticket, scalars->order_bytes, scalars->length);
    *out = widen(bytes, scalars->length);
    if (ticket->inverted) {
        mont_from_plain(out, out, &scalars->order);
        mont_invert(out, out, &scalars->order);
        mont_multiply(out, out, &(u256){{1}}, &scalars->order);
    }
    return true;
}

static bool times_secret(u256 *a, const struct seed *seed, const struct number *operand,
                         const struct scalars *scalars) {
    u256 factor;
    if (!secret_scalar(&factor, seed, operand, scalars)) {
        return false;
    }
    mont_from_plain(&factor, &factor, &scalars->order);
    mont_multiply(a, a, &factor, &scalars->order);
    return true;
}

bool dl_point(struct number *out, const struct seed *seed, const struct number *k) {
    uint8_t order[U256_BYTES];
    u256_to_bytes(order, &P256_ORDER.m);
    u256 scalar;
    if (!secret_scalar(&scalar, seed, k, &(struct scalars){P256_ORDER, order, sizeof order})) {
        return false;
    }
    point_encode_multiple(out->bytes, &scalar);
    out->length = POINT_BYTES;
    return true;
}

bool dl_power(struct number *out, const struct seed *seed, const struct number *k, const struct number *order,
              const struct number *base, const struct number *modulus) {
    struct scalars scalars;
    u256 scalar;
    if (!scalars_modulo(&scalars, order) || !secret_scalar(&scalar, seed, k, &scalars)) {
        return false;
    }
    struct number exponent;
    narrow(&exponent, &scalar, scalars.length);
    return bignum_times_power(out, &NUMBER_ONE, base, &exponent, modulus);
}

bool dl_open(struct number *out, const struct seed *seed, const struct opening *opening) {
    struct scalars scalars;
    u256 r, term;
    if (!scalars_modulo(&scalars, opening->modulus) ||
        !secret_scalar(&r, seed, opening->k, &scalars) || !public_scalar(&term, opening->m, &scalars)) {
        return false;
    }
    mod_subtract(&r, &r, &term, &scalars.order);
    if (opening->second->length > 0) {
        if (!public_scalar(&term, opening->s, &scalars) || !times_secret(&term, seed, opening->second, &scalars)) {
            return false;
        }
        mod_subtract(&r, &r, &term, &scalars.order);
    }
    if (!times_secret(&r, seed, opening->first, &scalars)) {
        return false;
    }
    narrow(out, &r, scalars.length);
    return true;
}

/* RSA. */

static bool secret_residue(struct number *out, const struct seed *seed, const struct number *operand,
                           const struct number *n) {
    const struct ticket *ticket = ticket_in(operand);
    if (ticket == NULL || !is_odd_modulus(n)) {
        return false;
    }
    out->length = n->length;
    ticket_number(out->bytes, seed, ticket, n->bytes, n->length);
    return true;
}

bool rsa_power(struct number *out, const struct seed *seed, const struct number *k, const struct number *e,
               const struct number *n) {
    struct number base;
    return secret_residue(&base, seed, k, n) && bignum_times_power(out, &NUMBER_ONE, &base, e, n);
}

static bool times_trapdoor(struct number *r, const struct seed *seed, const struct number *trapdoor,
                           const struct number *exponent, const struct number *n) {
    struct number base;
    return secret_residue(&base, seed, trapdoor, n) && bignum_times_power(r, r, &base, exponent, n);
}

/* Until the last step r is secret, and so it stays on this stack. */
bool rsa_open(struct number *out, const struct seed *seed, const struct opening *opening) {
    const struct number *n = opening->modulus;
    struct number r;
    bool ok = secret_residue(&r, seed, opening->k, n) && times_trapdoor(&r, seed, opening->first, opening->m, n) &&
              (opening->second->length == 0 || times_trapdoor(&r, seed, opening->second, opening->s, n));
    if (ok) {
        out->length = r.length;
        memcpy(out->bytes, r.bytes, r.length);
    }
    return ok;
}

/* OTS. The hash is that of Mgf.java, for results of at most one block. */

static void hash_field(struct sha256 *state, const void *field, size_t length) {
    uint8_t prefix[] = {0, 0, (uint8_t)(length >> 8), (uint8_t)length};
    sha256_add(state, prefix, sizeof prefix);
    sha256_add(state, field, length);
}

bool chain_link(struct number *out, const struct seed *seed, const struct number *starts, const struct number *id,
                uint8_t chain, uint8_t position) {
    static const uint8_t FIRST_BLOCK[4];
    const struct ticket *ticket = ticket_in(starts);
    if (ticket == NULL || out->length > SHA256_BYTES) {
        return false;
    }
    uint8_t link[SHA256_BYTES];
    ticket_block(link, seed, ticket, chain);
    for (uint8_t step = 0; step < position; step++) {
        struct sha256 state;
        sha256_start(&state);
        hash_field(&state, "chain", strlen("chain"));
        hash_field(&state, id->bytes, id->length);
        hash_field(&state, &chain, 1);
        hash_field(&state, &step, 1);
        hash_field(&state, link, out->length);
        sha256_add(&state, FIRST_BLOCK, sizeof FIRST_BLOCK);
        sha256_finish(&state, link);
    }
    memcpy(out->bytes, link, out->length);
    return true;
}
