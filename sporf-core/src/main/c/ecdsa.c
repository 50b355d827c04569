#include "ecdsa.h"

#include "hmac.h"
#include "secret.h"

/* By rejection, since reducing would bias them. One draw in 2^32 is rejected, and tells nothing about the next. */
bool ecdsa_draw_scalars(u256 *scalars, size_t count) {
    bool ok = secret_random(scalars, count * sizeof *scalars);
    for (size_t i = 0; i < count; i++) {
        while (ok && !mod_is_unit(&scalars[i], &P256_ORDER)) {
            ok = secret_random(&scalars[i], sizeof *scalars);
        }
    }
    return ok;
}

bool ecdsa_make_key(struct signing_key *key, uint8_t public_key[POINT_BYTES]) {
    if (!ecdsa_draw_scalars(&key->d, 1)) {
        return false;
    }
    point_encode_multiple(public_key, &key->d);
    mont_from_plain(&key->d, &key->d, &P256_ORDER);
    return true;
}

bool ecdsa_sign(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, struct one_time_key *once,
                const u256 *digest) {
    u256 z, s; /* s holds r·d, which is secret, until the last step overwrites it. */
    mod_reduce(&z, digest, &P256_ORDER);
    mont_multiply(&s, &once->r, &key->d, &P256_ORDER);
    mod_add(&s, &s, &z, &P256_ORDER);
    mont_multiply(&s, &s, &once->k_inverse, &P256_ORDER);

    u256_to_bytes(signature, &once->r);
    u256_to_bytes(signature + U256_BYTES, &s);
    bool valid = !u256_is_zero(&once->r) & !u256_is_zero(&s);
    secret_erase(once, sizeof *once);
    return valid;
}

/* k = HMAC(d, randomness ‖ z), by rejection. Clones that share their randomness share k only for the same signature. */
static bool draw_hedged(u256 *k, const struct signing_key *key, const u256 *digest) {
    struct {
        u256 randomness, digest;
    } input = {.digest = *digest};
    bool ok;
    do {
        ok = secret_random(&input.randomness, sizeof input.randomness);
        hmac_sha256(k, &key->d, &input, sizeof input);
    } while (ok && !mod_is_unit(k, &P256_ORDER));
    secret_erase(&input, sizeof input);
    return ok;
}

static bool make_one_time_key(struct one_time_key *once, const struct signing_key *key, const u256 *digest) {
    u256 k, x, y;
    bool ok = draw_hedged(&k, key, digest);
    if (ok) {
        point_multiply(&x, &y, &k);
        mod_reduce(&once->r, &x, &P256_ORDER);
        mont_invert_plain(&once->k_inverse, &k, &P256_ORDER);
    }
    secret_erase(&k, sizeof k);
    return ok;
}

bool ecdsa_sign_in_line(uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key, const u256 *digest) {
    struct one_time_key once;
    while (make_one_time_key(&once, key, digest)) {
        if (ecdsa_sign(signature, key, &once, digest)) {
            return true;
        }
    }
    return false;
}
