/* The default scheme inside a vault. Callers get pointers to its secrets, and never follow them. */
#ifndef SPORF_ENGINE_H
#define SPORF_ENGINE_H

#include "batch.h"
#include "vault.h"

enum { POOL_EMPTY = -1 };

struct engine {
    struct vault *vault;
    struct pool *pool;
    size_t capacity;
};

/* With an empty pool, whose capacity may be zero. Like the other constructors, NULL on failure. */
struct engine *engine_new(size_t capacity, bool protect);

/* After its batches and keys, and when no other thread is using it. */
void engine_free(struct engine *engine);

unsigned engine_safeguards(const struct engine *engine);
size_t engine_available(struct engine *engine);

struct batch *engine_new_batch(struct engine *engine);
bool engine_fill(struct engine *engine, struct batch *batch);
void engine_free_batch(struct engine *engine, struct batch *batch);

struct signing_key *engine_new_key(struct engine *engine, uint8_t public_key[POINT_BYTES]);
void engine_free_key(struct engine *engine, struct signing_key *key);

/* Returns how many one-time keys are left, or POOL_EMPTY if it has not signed. */
int engine_sign_from_pool(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key,
                          const u256 *digest);

bool engine_sign_in_line(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key,
                         const u256 *digest);

#endif
