/* Compiles only if libcrypto_abi.h agrees with OpenSSL's headers. A type or a macro may be repeated, but not changed. */
#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/rand.h>

#include "libcrypto_abi.h"

#define REDECLARE(result, name, ...) result name(__VA_ARGS__);
LIBCRYPTO_FUNCTIONS(REDECLARE)
