/**
 * Writes this node's proofs to a shared store, and makes other nodes' proofs from what they wrote.
 *
 * <p>A node writes after each epoch, and at least once a second. A tile is 64 hashes, written once when it is full and
 * kept for the retention. A head has a serial number, the newest epoch, the keys with their paths and the tiles that
 * are not full, and outlives the last key. Logs go in blocks of 1,024 entries. A missing marker tells a node that the
 * store has lost its data. Under guarded proofs, each key ends in the application's name.
 *
 * <p>No clocks are compared. A head whose serial number is two past the first that a request saw was made after that
 * request came, so a leaf beyond it does not exist.
 */
@NullMarked
package dev.sporf.internal.fleet;

import org.jspecify.annotations.NullMarked;
