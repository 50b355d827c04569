#include "bignum.h"

#include "secret.h"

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
bool bignum_read(BIGNUM *out, const uint8_t *bytes, size_t length) {
    if (length > BIGNUM_MAX_BYTES) {
        return false;
    }
    uint8_t marked[1 + BIGNUM_MAX_BYTES] = {1};
    memcpy(marked + 1, bytes, length);
    bool ok = BN_bin2bn(marked, 1 + (int)length, out) && BN_clear_bit(out, 8 * (int)length);
    secret_erase(marked, 1 + length);
    return ok;
}

bool bignum_times_power(BIGNUM *out, const BIGNUM *factor, const BIGNUM *base, const BIGNUM *exponent,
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

bool bignum_new_modulus(BIGNUM *out, int bits, const BIGNUM *exponent, BN_CTX *numbers) {
    BIGNUM *p = bignum_secret(numbers), *q = bignum_secret(numbers);
    return q && prime_for(p, bits / 2, exponent, numbers) && prime_for(q, bits / 2, exponent, numbers) &&
           BN_mul(out, p, q, numbers);
}
