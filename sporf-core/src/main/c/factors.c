#include "factors.h"

/* Even for a composite e, more than one blind in seven is a unit. */
enum { BLINDING_BITS = 64, MAX_BLINDS = 1000 };

struct prime {
    BIGNUM *value;
    BIGNUM *order; /* value - 1 */
};

static bool read_prime(struct prime *prime, const struct number *value, BN_CTX *numbers) {
    prime->value = bignum_read(numbers, value);
    prime->order = bignum_secret(numbers);
    return prime->value && prime->order && BN_is_odd(prime->value) && BN_sub(prime->order, prime->value, BN_value_one());
}

static bool keep(struct number *out, const BIGNUM *value, const BIGNUM *as_long_as) {
    out->length = (size_t)(BN_num_bits(as_long_as) + 7) / 8;
    return bignum_write(out, value);
}

/* Inverts q by Fermat, because Euclid's steps depend on the primes. */
static bool keep_primes(struct factors *factors, struct number *modulus, const BIGNUM *p, const BIGNUM *q,
                        BN_CTX *numbers) {
    BIGNUM *exponent = bignum_secret(numbers), *q_inverse = bignum_secret(numbers), *n = bignum_secret(numbers);
    return n && BN_copy(exponent, p) && BN_sub_word(exponent, 2) &&
           BN_mod_exp_mont_consttime(q_inverse, q, exponent, p, numbers, NULL) && keep(&factors->p, p, p) &&
           keep(&factors->q, q, q) && keep(&factors->q_inverse, q_inverse, p) && BN_mul(n, p, q, numbers) &&
           bignum_write(modulus, n);
}

bool factors_of(struct factors *factors, struct number *modulus, const struct number *p, const struct number *q) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *first = bignum_read(numbers, p), *second = bignum_read(numbers, q);
    bool ok = first && second && keep_primes(factors, modulus, first, second, numbers);
    bignum_close(numbers);
    return ok;
}

bool factors_generate(struct factors *factors, struct number *modulus) {
    int bits = 8 * (int)modulus->length / 2;
    BN_CTX *numbers = bignum_open();
    BIGNUM *p = bignum_secret(numbers), *q = bignum_secret(numbers);
    bool ok = q && BN_generate_prime_ex(p, bits, true, NULL, NULL, NULL);
    do {
        ok = ok && BN_generate_prime_ex(q, bits, true, NULL, NULL, NULL);
    } while (ok && BN_cmp(p, q) == 0);
    ok = ok && keep_primes(factors, modulus, p, q, numbers);
    bignum_close(numbers);
    return ok;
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
           BN_mod_exp_mont_consttime(out, base, exponent, prime->value, numbers, NULL);
}

/* Garner's formula. Adding 2p, which exceeds q, keeps the difference positive, so that nothing branches on its sign. */
static bool combine(BIGNUM *out, const BIGNUM *p, const BIGNUM *q, const BIGNUM *q_inverse, const BIGNUM *mod_p,
                    const BIGNUM *mod_q, BN_CTX *numbers) {
    BIGNUM *h = bignum_secret(numbers);
    return h && BN_lshift1(h, p) && BN_uadd(h, h, mod_p) && BN_usub(h, h, mod_q) &&
           BN_mod_mul(h, h, q_inverse, p, numbers) && BN_mul(out, h, q, numbers) && BN_uadd(out, out, mod_q);
}

/* Whether z^e = a modulo one prime. For a long e, two of these cost a quarter of one check modulo their product. */
static bool is_root(const BIGNUM *z, const struct prime *prime, const BIGNUM *a, const BIGNUM *e, BN_CTX *numbers) {
    BIGNUM *base = bignum_secret(numbers), *exponent = bignum_secret(numbers);
    BIGNUM *raised = bignum_secret(numbers), *expected = bignum_secret(numbers);
    return expected && BN_mod(base, z, prime->value, numbers) && BN_mod(exponent, e, prime->order, numbers) &&
           BN_mod_exp_mont_consttime(raised, base, exponent, prime->value, numbers, NULL) &&
           BN_mod(expected, a, prime->value, numbers) && BN_cmp(raised, expected) == 0;
}

static bool root(BIGNUM *out, const struct factors *factors, const BIGNUM *a, const BIGNUM *e, BN_CTX *numbers) {
    struct prime p, q;
    BIGNUM *q_inverse = bignum_read(numbers, &factors->q_inverse), *phi = bignum_secret(numbers);
    BIGNUM *d = bignum_secret(numbers), *mod_p = bignum_secret(numbers), *mod_q = bignum_secret(numbers);
    return q_inverse && mod_q && read_prime(&p, &factors->p, numbers) && read_prime(&q, &factors->q, numbers) &&
           BN_mul(phi, p.order, q.order, numbers) && private_exponent(d, phi, e, numbers) &&
           power(mod_p, &p, a, d, numbers) && power(mod_q, &q, a, d, numbers) &&
           combine(out, p.value, q.value, q_inverse, mod_p, mod_q, numbers) && is_root(out, &p, a, e, numbers) &&
           is_root(out, &q, a, e, numbers);
}

bool factors_root(struct number *out, const struct factors *factors, const struct number *a, const struct number *e) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *base = bignum_read_public(numbers, a), *exponent = bignum_read_public(numbers, e);
    BIGNUM *z = bignum_secret(numbers);
    bool ok = base && exponent && z && root(z, factors, base, exponent, numbers) && bignum_write(out, z);
    bignum_close(numbers);
    return ok;
}
