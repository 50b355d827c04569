/** The append-only Merkle tree of RFC 9162, section 2.1. */
@NullMarked
package dev.sporf.internal.protocol.merkle;

import org.jspecify.annotations.NullMarked;
