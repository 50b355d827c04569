/* The default scheme inside a vault. Callers get pointers to its secrets, and never follow them. */
#ifndef SPORF_ENGINE_H
#define SPORF_ENGINE_H

#include "batch.h"
#include "reseed.h"
#include "vault.h"

enum { POOL_EMPTY = -1 };

struct engine {
    struct vault *vault;
    reseed_generator *generator;
};

/* A pool, and the one signing key that its one-time keys are for. */
struct key_pool {
    const struct signing_key *key;
    struct pool *pool;
    size_t capacity;
    struct reseed_mark made;
};

/* Like the other constructors, NULL on failure. */
struct engine *engine_new(bool protect);

/* After its batches, pools and keys, and when no other thread is using it. */
void engine_free(struct engine *engine);

unsigned engine_safeguards(const struct engine *engine);

/* An empty one, whose capacity may be zero. It must be freed before its key. */
struct key_pool *engine_new_pool(struct engine *engine, const struct signing_key *key, size_t capacity);
size_t engine_available(struct key_pool *pool);
void engine_free_pool(struct engine *engine, struct key_pool *pool);

struct batch *engine_new_batch(struct engine *engine);
bool engine_fill(struct engine *engine, struct batch *batch, struct key_pool *pool);
void engine_free_batch(struct engine *engine, struct batch *batch);

struct signing_key *engine_new_key(struct engine *engine, uint8_t public_key[POINT_BYTES]);
void engine_free_key(struct engine *engine, struct signing_key *key);

/* Returns how many one-time keys are left, or POOL_EMPTY if it has not signed. */
int engine_sign_from_pool(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], struct key_pool *pool,
                          const u256 *digest);

bool engine_sign_in_line(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key,
                         const u256 *digest);

#endif
