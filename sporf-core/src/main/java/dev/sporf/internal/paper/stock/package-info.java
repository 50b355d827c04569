/** The one-time keys of the paper's schemes, from the worker that makes one to the request that spends it. */
@NullMarked
package dev.sporf.internal.paper.stock;

import org.jspecify.annotations.NullMarked;
