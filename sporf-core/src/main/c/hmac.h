/* HMAC-SHA-256 that keeps its state on the stack. libcrypto's own would copy the key to the C heap. */
#ifndef SPORF_HMAC_H
#define SPORF_HMAC_H

#include <stddef.h>

enum { HMAC_BYTES = 32 };

/* The key and the result have HMAC_BYTES each. */
void hmac_sha256(void *out, const void *key, const void *message, size_t length);

#endif
