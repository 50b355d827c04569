/** The protocol's notation: hashes, run ids, byte encodings and strict JSON. */
@NullMarked
package dev.sporf.internal.wire;

import org.jspecify.annotations.NullMarked;
