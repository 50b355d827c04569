#include "curve.h"

#include <openssl/crypto.h>

bool curve_open(void) {
    return true;
}

void curve_close(void) {}

const char *curve_name(void) {
    return OpenSSL_version(OPENSSL_VERSION);
}
