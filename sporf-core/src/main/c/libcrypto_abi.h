/*
 * What the paper's schemes use of libcrypto, so that building needs none of OpenSSL's headers. Its types are opaque, and
 * all this is the same from version 1.1.1 on. src/test/c/libcrypto_check.c holds it to the real headers.
 */
#ifndef SPORF_LIBCRYPTO_ABI_H
#define SPORF_LIBCRYPTO_ABI_H

typedef struct bignum_st BIGNUM;
typedef struct bignum_ctx BN_CTX;
typedef struct bn_mont_ctx_st BN_MONT_CTX;
typedef struct bn_gencb_st BN_GENCB;

#define BN_FLG_CONSTTIME 0x04
#define BN_RAND_TOP_ANY -1
#define BN_RAND_BOTTOM_ANY 0
#define OPENSSL_VERSION 0

/* Applies a macro to each function's result, name and parameters. */
#define LIBCRYPTO_FUNCTIONS(F)                                                                                         \
    F(void, BN_CTX_end, BN_CTX *)                                                                                      \
    F(void, BN_CTX_free, BN_CTX *)                                                                                     \
    F(BIGNUM *, BN_CTX_get, BN_CTX *)                                                                                  \
    F(BN_CTX *, BN_CTX_secure_new, void)                                                                               \
    F(void, BN_CTX_start, BN_CTX *)                                                                                    \
    F(void, BN_MONT_CTX_free, BN_MONT_CTX *)                                                                           \
    F(BN_MONT_CTX *, BN_MONT_CTX_new, void)                                                                            \
    F(int, BN_MONT_CTX_set, BN_MONT_CTX *, const BIGNUM *, BN_CTX *)                                                   \
    F(BIGNUM *, BN_bin2bn, const unsigned char *, int, BIGNUM *)                                                       \
    F(int, BN_bn2binpad, const BIGNUM *, unsigned char *, int)                                                         \
    F(int, BN_clear_bit, BIGNUM *, int)                                                                                \
    F(int, BN_cmp, const BIGNUM *, const BIGNUM *)                                                                     \
    F(BIGNUM *, BN_copy, BIGNUM *, const BIGNUM *)                                                                     \
    F(int, BN_div, BIGNUM *, BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *)                                       \
    F(int, BN_generate_prime_ex, BIGNUM *, int, int, const BIGNUM *, const BIGNUM *, BN_GENCB *)                       \
    F(int, BN_is_odd, const BIGNUM *)                                                                                  \
    F(int, BN_is_one, const BIGNUM *)                                                                                  \
    F(int, BN_lshift1, BIGNUM *, const BIGNUM *)                                                                       \
    F(int, BN_mod_exp_mont_consttime, BIGNUM *, const BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *, BN_MONT_CTX *) \
    F(BIGNUM *, BN_mod_inverse, BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *)                                    \
    F(int, BN_mod_mul, BIGNUM *, const BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *)                             \
    F(int, BN_mod_mul_montgomery, BIGNUM *, const BIGNUM *, const BIGNUM *, BN_MONT_CTX *, BN_CTX *)                   \
    F(int, BN_mul, BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *)                                                 \
    F(int, BN_num_bits, const BIGNUM *)                                                                                \
    F(int, BN_priv_rand, BIGNUM *, int, int, int)                                                                      \
    F(int, BN_priv_rand_range, BIGNUM *, const BIGNUM *)                                                               \
    F(void, BN_set_flags, BIGNUM *, int)                                                                               \
    F(int, BN_sub, BIGNUM *, const BIGNUM *, const BIGNUM *)                                                           \
    F(int, BN_sub_word, BIGNUM *, unsigned long)                                                                       \
    F(int, BN_to_montgomery, BIGNUM *, const BIGNUM *, BN_MONT_CTX *, BN_CTX *)                                        \
    F(int, BN_uadd, BIGNUM *, const BIGNUM *, const BIGNUM *)                                                          \
    F(int, BN_usub, BIGNUM *, const BIGNUM *, const BIGNUM *)                                                          \
    F(const BIGNUM *, BN_value_one, void)                                                                              \
    F(void, ERR_clear_error, void)                                                                                     \
    F(const char *, OpenSSL_version, int)                                                                              \
    F(void, RAND_seed, const void *, int)

#endif
