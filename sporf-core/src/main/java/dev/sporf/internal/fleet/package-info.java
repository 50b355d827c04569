/** Writes this node's proofs to a shared store, and makes other nodes' proofs from what they wrote. */
@NullMarked
package dev.sporf.internal.fleet;

import org.jspecify.annotations.NullMarked;
