/** Verifies the default scheme's signatures. All values are public, so nothing here takes constant time. */
@NullMarked
package dev.sporf.verifier.internal.ecdsa;

import org.jspecify.annotations.NullMarked;
