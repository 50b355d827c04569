/** Asks servers for responses and proofs, within limits of size and time. Nothing here is trusted or checked. */
@NullMarked
package dev.sporf.verifier.internal.fetch;

import org.jspecify.annotations.NullMarked;
