/** A request and its response as they were on the wire, and the signature that binds them. */
@NullMarked
package dev.sporf.verifier.internal.message;

import org.jspecify.annotations.NullMarked;
