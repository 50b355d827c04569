#include "factors.h"

#include <openssl/err.h>
#include <stdlib.h>

/* Even for a composite e, more than one blind in seven is a unit. */
enum { BLINDING_BITS = 64, MAX_BLINDS = 1000 };

struct prime {
    BIGNUM *value;
    BIGNUM *order; /* value - 1 */
    BN_MONT_CTX *montgomery;
};

struct factors {
    BN_CTX *owner; /* of every number here */
    struct prime p, q;
    BIGNUM *modulus;
    BIGNUM *phi;
    BIGNUM *q_inverse; /* modulo p */
};

static bool prime_set(struct prime *prime, const BIGNUM *value, BN_CTX *owner, BN_CTX *numbers) {
    prime->value = bignum_secret(owner);
    prime->order = bignum_secret(owner);
    prime->montgomery = BN_MONT_CTX_new();
    return prime->order && prime->montgomery && BN_is_odd(value) && BN_copy(prime->value, value) &&
           BN_sub(prime->order, value, BN_value_one()) && BN_MONT_CTX_set(prime->montgomery, prime->value, numbers);
}

/* By Fermat, because Euclid's steps depend on the primes. */
static bool invert_q(struct factors *factors, BN_CTX *numbers) {
    const struct prime *p = &factors->p;
    BIGNUM *exponent = bignum_secret(numbers);
    return exponent && BN_sub(exponent, p->order, BN_value_one()) &&
           BN_mod_exp_mont_consttime(factors->q_inverse, factors->q.value, exponent, p->value, numbers, p->montgomery);
}

struct factors *factors_of(const BIGNUM *p, const BIGNUM *q, BN_CTX *numbers) {
    struct factors *factors = calloc(1, sizeof *factors);
    if (factors == NULL) {
        return NULL;
    }
    BN_CTX *owner = factors->owner = bignum_open();
    factors->modulus = bignum_secret(owner);
    factors->phi = bignum_secret(owner);
    factors->q_inverse = bignum_secret(owner);
    if (factors->q_inverse && prime_set(&factors->p, p, owner, numbers) && prime_set(&factors->q, q, owner, numbers) &&
        BN_mul(factors->modulus, p, q, numbers) && BN_mul(factors->phi, factors->p.order, factors->q.order, numbers) &&
        invert_q(factors, numbers)) {
        return factors;
    }
    factors_free(factors);
    return NULL;
}

struct factors *factors_generate(int modulus_bits, BN_CTX *numbers) {
    BIGNUM *p = bignum_secret(numbers), *q = bignum_secret(numbers);
    bool ok = q && BN_generate_prime_ex(p, modulus_bits / 2, true, NULL, NULL, NULL);
    do {
        ok = ok && BN_generate_prime_ex(q, modulus_bits / 2, true, NULL, NULL, NULL);
    } while (ok && BN_cmp(p, q) == 0);
    return ok ? factors_of(p, q, numbers) : NULL;
}

const BIGNUM *factors_modulus(const struct factors *factors) {
    return factors->modulus;
}

/* 1/phi modulo e. Euclid's algorithm sees only phi times a random blind, which is itself uniform. */
static bool invert_phi(BIGNUM *out, const BIGNUM *phi, const BIGNUM *e, BN_CTX *numbers) {
    BIGNUM *blind = bignum_secret(numbers);
    BIGNUM *blinded = BN_CTX_get(numbers), *inverse = BN_CTX_get(numbers);
    for (int i = 0; inverse && i < MAX_BLINDS; i++) {
        if (!BN_priv_rand_range(blind, e) || !BN_mod_mul(blinded, phi, blind, e, numbers)) {
            return false;
        }
        if (BN_mod_inverse(inverse, blinded, e, numbers)) {
            return BN_mod_mul(out, inverse, blind, e, numbers);
        }
        ERR_clear_error();
    }
    return false;
}

/* d = 1/e modulo phi, with no inversion modulo a secret: e divides 1 + phi·(e - 1/phi), and d is the quotient. */
static bool private_exponent(BIGNUM *d, const BIGNUM *phi, const BIGNUM *e, BN_CTX *numbers) {
    BIGNUM *multiple = bignum_secret(numbers);
    return multiple && invert_phi(multiple, phi, e, numbers) && BN_usub(multiple, e, multiple) &&
           BN_mul(multiple, multiple, phi, numbers) && BN_uadd(multiple, multiple, BN_value_one()) &&
           BN_div(d, NULL, multiple, e, numbers);
}

/* a^d modulo one prime. A random multiple of the order blinds the exponent. */
static bool power(BIGNUM *out, const struct prime *prime, const BIGNUM *a, const BIGNUM *d, BN_CTX *numbers) {
    BIGNUM *blind = bignum_secret(numbers), *exponent = bignum_secret(numbers), *base = bignum_secret(numbers);
    return base && BN_priv_rand(blind, BLINDING_BITS, BN_RAND_TOP_ANY, BN_RAND_BOTTOM_ANY) &&
           BN_mul(blind, blind, prime->order, numbers) && BN_mod(exponent, d, prime->order, numbers) &&
           BN_uadd(exponent, exponent, blind) && BN_mod(base, a, prime->value, numbers) &&
           BN_mod_exp_mont_consttime(out, base, exponent, prime->value, numbers, prime->montgomery);
}

/* Garner's formula. Adding 2p, which exceeds q, keeps the difference positive, so that nothing branches on its sign. */
static bool combine(BIGNUM *out, const struct factors *factors, const BIGNUM *mod_p, const BIGNUM *mod_q,
                    BN_CTX *numbers) {
    const BIGNUM *p = factors->p.value;
    BIGNUM *h = bignum_secret(numbers);
    return h && BN_lshift1(h, p) && BN_uadd(h, h, mod_p) && BN_usub(h, h, mod_q) &&
           BN_mod_mul(h, h, factors->q_inverse, p, numbers) && BN_mul(out, h, factors->q.value, numbers) &&
           BN_uadd(out, out, mod_q);
}

bool factors_root(BIGNUM *out, const struct factors *factors, const BIGNUM *a, const BIGNUM *e, BN_CTX *numbers) {
    BIGNUM *d = bignum_secret(numbers), *mod_p = bignum_secret(numbers), *mod_q = bignum_secret(numbers);
    return mod_q && private_exponent(d, factors->phi, e, numbers) && power(mod_p, &factors->p, a, d, numbers) &&
           power(mod_q, &factors->q, a, d, numbers) && combine(out, factors, mod_p, mod_q, numbers);
}

void factors_free(struct factors *factors) {
    if (factors != NULL) {
        BN_MONT_CTX_free(factors->p.montgomery);
        BN_MONT_CTX_free(factors->q.montgomery);
        bignum_close(factors->owner);
        free(factors);
    }
}
