/* For the accessor in read_jacobian, which OpenSSL 3 deprecates and does not replace. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "curve.h"

#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "secret.h"

/* Only read once made, so threads share it. */
static EC_GROUP *group;

/* libcrypto's objects for a run of multiplications. */
struct workspace {
    BN_CTX *context;
    EC_POINT *point;
    BIGNUM *k, *first, *second;
};

bool curve_open(void) {
    group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    return group != NULL;
}

void curve_close(void) {
    EC_GROUP_free(group);
    group = NULL;
}

const char *curve_name(void) {
    return OpenSSL_version(OPENSSL_VERSION);
}

/* Must be followed by workspace_close, even if it fails. */
static bool workspace_open(struct workspace *work) {
    *work = (struct workspace){
        .context = BN_CTX_secure_new(),
        .point = EC_POINT_new(group),
        .k = BN_secure_new(),
        .first = BN_secure_new(),
        .second = BN_secure_new(),
    };
    return work->context && work->point && work->k && work->first && work->second;
}

static void workspace_close(struct workspace *work) {
    BN_clear_free(work->second);
    BN_clear_free(work->first);
    BN_clear_free(work->k);
    EC_POINT_clear_free(work->point);
    BN_CTX_free(work->context);
}

/* BN_bin2bn skips leading zero bytes, and its time would show them. So a 1 goes in front, and is cleared after. */
static bool to_bignum(BIGNUM *out, const u256 *a) {
    uint8_t bytes[1 + U256_BYTES] = {1};
    u256_to_bytes(bytes + 1, a);
    BN_set_flags(out, BN_FLG_CONSTTIME);
    bool ok = BN_bin2bn(bytes, sizeof bytes, out) && BN_clear_bit(out, 8 * U256_BYTES);
    secret_erase(bytes, sizeof bytes);
    return ok;
}

static bool from_bignum(u256 *out, const BIGNUM *a) {
    uint8_t bytes[U256_BYTES] = {0};
    bool ok = BN_bn2binpad(a, bytes, sizeof bytes) == U256_BYTES;
    u256_from_bytes(out, bytes);
    secret_erase(bytes, sizeof bytes);
    return ok;
}

static bool multiply(struct workspace *work, const u256 *k) {
    return to_bignum(work->k, k) && EC_POINT_mul(group, work->point, work->k, NULL, NULL, work->context);
}

static bool read_affine(struct workspace *work, u256 *x, u256 *y) {
    return EC_POINT_get_affine_coordinates(group, work->point, work->first, work->second, work->context) &&
           from_bignum(x, work->first) && from_bignum(y, work->second);
}

/* Copies the coordinates out. EC_POINTs_make_affine would share the inversion too, but it branches on its data. */
static bool read_jacobian(struct workspace *work, u256 *x, u256 *z) {
    return EC_POINT_get_Jprojective_coordinates_GFp(group, work->point, work->first, NULL, work->second,
                                                    work->context) &&
           from_bignum(x, work->first) && from_bignum(z, work->second);
}

bool curve_multiply(u256 *x, u256 *y, const u256 *k) {
    struct workspace work;
    bool ok = workspace_open(&work) && multiply(&work, k) && read_affine(&work, x, y);
    workspace_close(&work);
    return ok;
}

bool curve_multiply_all(u256 *x, u256 *z, const u256 *k, size_t count) {
    struct workspace work;
    bool ok = workspace_open(&work);
    for (size_t i = 0; ok && i < count; i++) {
        ok = multiply(&work, &k[i]) && read_jacobian(&work, &x[i], &z[i]);
    }
    workspace_close(&work);
    return ok;
}
