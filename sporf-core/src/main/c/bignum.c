#include "bignum.h"

#include "secret.h"

const struct number NUMBER_ONE = {1, {1}};

BN_CTX *bignum_open(void) {
    BN_CTX *numbers = BN_CTX_secure_new();
    if (numbers != NULL) {
        BN_CTX_start(numbers);
    }
    return numbers;
}

void bignum_close(BN_CTX *numbers) {
    if (numbers != NULL) {
        BN_CTX_end(numbers);
        BN_CTX_free(numbers);
    }
}

BIGNUM *bignum_secret(BN_CTX *numbers) {
    BIGNUM *number = numbers == NULL ? NULL : BN_CTX_get(numbers);
    if (number != NULL) {
        BN_set_flags(number, BN_FLG_CONSTTIME);
    }
    return number;
}

/* BN_bin2bn skips leading zero bytes, and its time would show them. So a 1 goes in front, and is cleared after. */
BIGNUM *bignum_read(BN_CTX *numbers, const struct number *number) {
    BIGNUM *out = bignum_secret(numbers);
    int length = (int)number->length;
    uint8_t marked[1 + BIGNUM_MAX_BYTES] = {1};
    memcpy(marked + 1, number->bytes, number->length);
    bool ok = out && BN_bin2bn(marked, 1 + length, out) && BN_clear_bit(out, 8 * length);
    secret_erase(marked, sizeof marked);
    return ok ? out : NULL;
}

BIGNUM *bignum_read_public(BN_CTX *numbers, const struct number *number) {
    BIGNUM *out = numbers == NULL ? NULL : BN_CTX_get(numbers);
    return out == NULL ? NULL : BN_bin2bn(number->bytes, (int)number->length, out);
}

bool bignum_write(struct number *out, const BIGNUM *number) {
    return BN_bn2binpad(number, out->bytes, (int)out->length) >= 0;
}

static bool times_power(BIGNUM *out, const BIGNUM *factor, const BIGNUM *base, const BIGNUM *exponent,
                        const BIGNUM *modulus, BN_CTX *numbers) {
    BIGNUM *power = bignum_secret(numbers);
    BN_MONT_CTX *montgomery = BN_MONT_CTX_new();
    bool ok = power && montgomery && BN_is_odd(modulus) && BN_MONT_CTX_set(montgomery, modulus, numbers) &&
              BN_mod_exp_mont_consttime(power, base, exponent, modulus, numbers, montgomery) &&
              BN_to_montgomery(power, power, montgomery, numbers) &&
              BN_mod_mul_montgomery(out, power, factor, montgomery, numbers);
    BN_MONT_CTX_free(montgomery);
    return ok;
}

bool bignum_times_power(struct number *out, const struct number *factor, const struct number *base,
                        const struct number *exponent, const struct number *modulus) {
    BN_CTX *numbers = bignum_open();
    BIGNUM *f = bignum_read(numbers, factor), *b = bignum_read(numbers, base), *e = bignum_read(numbers, exponent);
    BIGNUM *n = bignum_read_public(numbers, modulus), *result = bignum_secret(numbers);
    bool ok = f && b && e && n && result && times_power(result, f, b, e, n, numbers) && bignum_write(out, result);
    bignum_close(numbers);
    return ok;
}

/* libcrypto sets a prime's top two bits, so a product of two has all its bits. */
static bool prime_for(BIGNUM *prime, int bits, const BIGNUM *exponent, BN_CTX *numbers) {
    BIGNUM *remainder = bignum_secret(numbers);
    bool ok = remainder != NULL;
    do {
        ok = ok && BN_generate_prime_ex(prime, bits, false, NULL, NULL, NULL) &&
             BN_mod(remainder, prime, exponent, numbers);
    } while (ok && BN_is_one(remainder));
    return ok;
}

bool bignum_new_modulus(struct number *out, const struct number *exponent) {
    int bits = 8 * (int)out->length / 2;
    BN_CTX *numbers = bignum_open();
    BIGNUM *e = bignum_read_public(numbers, exponent);
    BIGNUM *p = bignum_secret(numbers), *q = bignum_secret(numbers), *n = bignum_secret(numbers);
    bool ok = e && n && prime_for(p, bits, e, numbers) && prime_for(q, bits, e, numbers) && BN_mul(n, p, q, numbers) &&
              bignum_write(out, n);
    bignum_close(numbers);
    return ok;
}
