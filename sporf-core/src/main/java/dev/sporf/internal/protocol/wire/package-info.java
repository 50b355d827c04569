/** The protocol's notation: hashes, run ids, byte encodings and strict JSON. */
@NullMarked
package dev.sporf.internal.protocol.wire;

import org.jspecify.annotations.NullMarked;
