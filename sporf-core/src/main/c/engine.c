#include "engine.h"

#include <stdlib.h>

#include "pkey.h"

struct engine *engine_new(bool protect) {
    struct engine *engine = malloc(sizeof *engine);
    if (engine == NULL || (engine->vault = vault_new(protect)) == NULL) {
        free(engine);
        return NULL;
    }
    engine->generator = reseed_find_generator();
    return engine;
}

void engine_free(struct engine *engine) {
    vault_free(engine->vault);
    free(engine);
}

unsigned engine_safeguards(const struct engine *engine) {
    return vault_safeguards(engine->vault);
}

struct key_pool *engine_new_pool(struct engine *engine, const struct signing_key *key, size_t capacity) {
    struct key_pool *pool = malloc(sizeof *pool);
    if (pool == NULL || (pool->pool = vault_allocate(engine->vault, pool_bytes(capacity))) == NULL) {
        free(pool);
        return NULL;
    }
    pool->key = key;
    pool->capacity = capacity;
    reseed_mark(&pool->made, engine->generator);
    pkey_open();
    pool_init(pool->pool, capacity);
    pkey_shut();
    return pool;
}

/* The counters share the keys' pages. Reading them leaves nothing to erase. */
size_t engine_available(struct key_pool *pool) {
    pkey_open();
    size_t available = pool_available(pool->pool);
    pkey_shut();
    return available;
}

void engine_free_pool(struct engine *engine, struct key_pool *pool) {
    vault_release(engine->vault, pool->pool, pool_bytes(pool->capacity));
    free(pool);
}

struct batch *engine_new_batch(struct engine *engine) {
    return vault_allocate(engine->vault, batch_bytes());
}

struct filling {
    struct batch *batch;
    struct pool *pool;
};

static bool fill(void *argument) {
    struct filling *filling = argument;
    return batch_fill(filling->batch, filling->pool);
}

bool engine_fill(struct engine *engine, struct batch *batch, struct key_pool *pool) {
    return vault_run(engine->vault, fill, &(struct filling){batch, pool->pool});
}

void engine_free_batch(struct engine *engine, struct batch *batch) {
    vault_release(engine->vault, batch, batch_bytes());
}

struct key_pair {
    struct signing_key *key;
    uint8_t *public_key;
};

static bool make_key(void *argument) {
    struct key_pair *pair = argument;
    return ecdsa_make_key(pair->key, pair->public_key);
}

struct signing_key *engine_new_key(struct engine *engine, uint8_t public_key[POINT_BYTES]) {
    struct signing_key *key = vault_allocate(engine->vault, sizeof *key);
    if (key != NULL && !vault_run(engine->vault, make_key, &(struct key_pair){key, public_key})) {
        engine_free_key(engine, key);
        return NULL;
    }
    return key;
}

void engine_free_key(struct engine *engine, struct signing_key *key) {
    vault_release(engine->vault, key, sizeof *key);
}

struct signing {
    uint8_t *signature;
    const struct signing_key *key;
    const u256 *digest;
    struct pool *pool;
    size_t left;
};

static bool sign_from_pool(void *argument) {
    struct signing *signing = argument;
    struct one_time_key once;
    while (pool_take(signing->pool, &once)) {
        if (ecdsa_sign(signing->signature, signing->key, &once, signing->digest)) {
            signing->left = pool_available(signing->pool);
            return true;
        }
    }
    return false;
}

int engine_sign_from_pool(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], struct key_pool *pool,
                          const u256 *digest) {
    struct signing signing = {.signature = signature, .key = pool->key, .digest = digest, .pool = pool->pool};
    return vault_run_briefly(engine->vault, sign_from_pool, &signing) ? (int)signing.left : POOL_EMPTY;
}

static bool sign_in_line(void *argument) {
    struct signing *signing = argument;
    return ecdsa_sign_in_line(signing->signature, signing->key, signing->digest);
}

bool engine_sign_in_line(struct engine *engine, uint8_t signature[SIGNATURE_BYTES], const struct signing_key *key,
                         const u256 *digest) {
    struct signing signing = {.signature = signature, .key = key, .digest = digest};
    return vault_run_small(engine->vault, sign_in_line, &signing);
}
