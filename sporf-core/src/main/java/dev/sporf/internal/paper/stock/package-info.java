/**
 * The one-time keys of the paper's schemes, from the worker that makes one to the request that spends it.
 *
 * <p>A key signs nothing before it is quoted, and new keys bring a quote forward when they would double the ready ones.
 * A leaf signs for one lifetime; halfway through, an unused key gets a new leaf. A key that was reserved or leased and
 * not used goes back under a new leaf. A response that outlives its leaf or run takes another key, and waits up to five
 * seconds for it.
 */
@NullMarked
package dev.sporf.internal.paper.stock;

import org.jspecify.annotations.NullMarked;
