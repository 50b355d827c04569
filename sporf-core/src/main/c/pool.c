/*
 * Keys are numbered as they are added, and the numbers never wrap. Those from `taken` up to `added` are in the ring.
 * A signer owns a key once it has moved `taken` past it, and hands the slot back by clearing `occupied`.
 */
#include "pool.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "secret.h"

enum { CACHE_LINE = 64 };

struct slot {
    struct one_time_key key;
    atomic_bool occupied;
};

struct pool {
    size_t capacity;
    size_t mask; /* The number of slots is a power of two, which spares the signer a division. */
    alignas(CACHE_LINE) _Atomic uint64_t taken;
    alignas(CACHE_LINE) _Atomic uint64_t added;
    pthread_mutex_t adding;
    alignas(CACHE_LINE) struct slot slots[];
};

static size_t slots_for(size_t capacity) {
    size_t slots = 1;
    while (slots < capacity) {
        slots *= 2;
    }
    return slots;
}

size_t pool_bytes(size_t capacity) {
    return sizeof(struct pool) + slots_for(capacity) * sizeof(struct slot);
}

void pool_init(struct pool *pool, size_t capacity) {
    pool->capacity = capacity;
    pool->mask = slots_for(capacity) - 1;
    pool->adding = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

size_t pool_available(const struct pool *pool) {
    /* In this order a race can only count too few, so a worker never sleeps on a pool that it wrongly thinks full. */
    uint64_t added = atomic_load(&pool->added);
    uint64_t taken = atomic_load(&pool->taken);
    return added > taken ? added - taken : 0;
}

size_t pool_room(const struct pool *pool) {
    return pool->capacity - pool_available(pool);
}

void pool_add(struct pool *pool, const struct one_time_key *keys, size_t count) {
    pthread_mutex_lock(&pool->adding);
    uint64_t next = atomic_load(&pool->added);
    size_t room = pool_room(pool);
    for (size_t i = 0; i < count && i < room; i++, next++) {
        struct slot *slot = &pool->slots[next & pool->mask];
        if (atomic_load_explicit(&slot->occupied, memory_order_acquire)) {
            break; /* A signer has claimed this slot's last key, and is still reading it. */
        }
        slot->key = keys[i];
        atomic_store_explicit(&slot->occupied, true, memory_order_relaxed);
    }
    atomic_store(&pool->added, next);
    pthread_mutex_unlock(&pool->adding);
}

bool pool_take(struct pool *pool, struct one_time_key *key) {
    uint64_t number = atomic_load(&pool->taken);
    do {
        if (number == atomic_load(&pool->added)) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&pool->taken, &number, number + 1));

    struct slot *slot = &pool->slots[number & pool->mask];
    *key = slot->key;
    secret_erase(&slot->key, sizeof slot->key);
    atomic_store_explicit(&slot->occupied, false, memory_order_release);
    return true;
}
