#include "libcrypto.h"

#include <dlfcn.h>
#include <stddef.h>

#define DEFINE(result, name, ...) result (*name)(__VA_ARGS__);
LIBCRYPTO_FUNCTIONS(DEFINE)

/* Never the bare libcrypto.so, which may be of any version. */
static const char *const FILES[] = {"libcrypto.so.3", "libcrypto.so.4", "libcrypto.so.1.1"};

/* It is never unloaded, since it leaves handlers for the exit of threads. */
const char *libcrypto_load(void) {
    void *library = NULL;
    for (size_t i = 0; library == NULL && i < sizeof FILES / sizeof *FILES; i++) {
        library = dlopen(FILES[i], RTLD_NOW | RTLD_LOCAL);
    }
    if (library == NULL) {
        return "none could be loaded";
    }
#define FIND(result, name, ...)                                                                                        \
    if ((name = (result (*)(__VA_ARGS__))dlsym(library, #name)) == NULL) {                                             \
        return "this host's has no " #name;                                                                            \
    }
    LIBCRYPTO_FUNCTIONS(FIND)
    return NULL;
}
