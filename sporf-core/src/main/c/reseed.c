#define _GNU_SOURCE

#include "reseed.h"

#include <dlfcn.h>
#include <stdalign.h>
#include <string.h>

/* A reseed may fall into one try, but not into each. */
enum { TRIES = 3 };

reseed_generator *reseed_find_generator(void) {
    void *vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (vdso == NULL) {
        vdso = dlopen("linux-gate.so.1", RTLD_LAZY | RTLD_NOLOAD); /* musl's name for it, on every CPU. */
    }
    if (vdso == NULL) {
        return NULL;
    }
    void *generator = dlsym(vdso, "__vdso_getrandom");
    if (generator == NULL) {
        generator = dlsym(vdso, "__kernel_getrandom"); /* On Arm and POWER. */
    }
    (void)dlclose(vdso);
    return (reseed_generator *)generator;
}

/* Draws from a copy of the mark's state, and keeps what became of the copy if asked to. */
static uint64_t draw(const struct reseed_mark *mark, unsigned char *after) {
    alignas(RESEED_STATE_BYTES) unsigned char state[RESEED_STATE_BYTES]; /* It must lie within one page. */
    uint64_t output = 0;
    memcpy(state, mark->state, sizeof state);
    (void)mark->generator(&output, sizeof output, 0, state, mark->state_bytes);
    if (after != NULL) {
        memcpy(after, state, sizeof state);
    }
    return output;
}

void reseed_mark(struct reseed_mark *mark, reseed_generator *generator) {
    uint32_t parameters[16] = {0}; /* A vgetrandom_opaque_params, which begins with the size of a state. */
    bool usable = generator != NULL && generator(NULL, 0, 0, parameters, SIZE_MAX) == 0;
    for (int i = 0; usable && parameters[0] <= RESEED_STATE_BYTES && i < TRIES; i++) {
        *mark = (struct reseed_mark){.generator = generator, .state_bytes = parameters[0]};
        (void)draw(mark, mark->state);
        mark->output = draw(mark, NULL);
        if (mark->output != 0 && !reseed_since(mark)) {
            return;
        }
    }
    mark->generator = NULL;
}

bool reseed_since(const struct reseed_mark *mark) {
    return mark->generator != NULL && draw(mark, NULL) != mark->output;
}
