/* Checks reseed.c against a generator that reseeds on demand, and prints whether the kernel has one. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "reseed.h"

struct state {
    uint64_t generation, next;
};

static uint64_t generation = 1, keys_drawn;
static uint32_t state_bytes = sizeof(struct state);
static bool ignores_state;

static ssize_t generator(void *out, size_t length, unsigned flags, void *opaque, size_t opaque_bytes) {
    (void)flags;
    if (opaque_bytes == SIZE_MAX) {
        memcpy(opaque, &state_bytes, sizeof state_bytes);
        return 0;
    }
    struct state *state = opaque;
    if (ignores_state || state->generation != generation) {
        *state = (struct state){generation, ++keys_drawn << 32};
    }
    memcpy(out, &state->next, length);
    state->next++;
    return (ssize_t)length;
}

static bool can_tell(reseed_generator *with) {
    struct reseed_mark mark;
    reseed_mark(&mark, with);
    return mark.generator != NULL;
}

static void check_simulated(void) {
    struct reseed_mark before, after;
    reseed_mark(&before, generator);
    assert(!reseed_since(&before) && !reseed_since(&before));
    generation++;
    reseed_mark(&after, generator);
    assert(reseed_since(&before) && reseed_since(&before) && !reseed_since(&after));

    assert(!can_tell(NULL));
    ignores_state = true;
    assert(!can_tell(generator));
    ignores_state = false;
    state_bytes = RESEED_STATE_BYTES + 1;
    assert(!can_tell(generator));
}

int main(void) {
    check_simulated();
    /* Where the vDSO has a generator, it must behave as the simulated one does. */
    assert(reseed_find_generator() == NULL || can_tell(reseed_find_generator()));
    puts(reseed_find_generator() == NULL ? "no generator" : "the vDSO's generator");
    return 0;
}
