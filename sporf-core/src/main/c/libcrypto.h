/* The host's libcrypto, loaded only when one of the paper's schemes is chosen. Its functions keep their names. */
#ifndef SPORF_LIBCRYPTO_H
#define SPORF_LIBCRYPTO_H

#include "libcrypto_abi.h"

/* The linker knows each pointer by another name, so that none is ever taken for the function itself. */
#define DECLARE(result, name, ...) extern result (*name)(__VA_ARGS__) __asm__("sporf_" #name);
LIBCRYPTO_FUNCTIONS(DECLARE)
#undef DECLARE

#define BN_mod(remainder, a, modulus, numbers) BN_div(NULL, remainder, a, modulus, numbers)

/* Once, before any of them is called. NULL, or why they must not be. */
const char *libcrypto_load(void);

#endif
