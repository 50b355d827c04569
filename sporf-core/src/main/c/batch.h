/* Makes one-time keys many at a time, so that they share one call for randomness and their inversions. */
#ifndef SPORF_BATCH_H
#define SPORF_BATCH_H

#include "pool.h"

/* One worker's working memory. It is all zero between calls. */
struct batch;

/* How much zeroed, page-aligned memory makes one. */
size_t batch_bytes(void);

/* Adds one batch to the pool, or as many keys as there is room for. False if Linux gives no randomness. */
bool batch_fill(struct batch *batch, struct pool *pool);

#endif
