/* A bounded ring of one-time keys. Any number of threads may add and take, and taking never waits. */
#ifndef SPORF_POOL_H
#define SPORF_POOL_H

#include "ecdsa.h"

struct pool;

/* The capacity may be zero. */
size_t pool_bytes(size_t capacity);

/* Takes that many bytes of zeroed, page-aligned memory. */
void pool_init(struct pool *pool, size_t capacity);

size_t pool_available(const struct pool *pool);
size_t pool_room(const struct pool *pool);

/* Copies in as many of the keys as fit. The caller erases them all, and never offers one again. */
void pool_add(struct pool *pool, const struct one_time_key *keys, size_t count);

/* Moves the oldest key out, to this caller alone. False if there is none. */
bool pool_take(struct pool *pool, struct one_time_key *key);

#endif
