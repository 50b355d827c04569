/** The monitor: it seals URLs again and again, and tells an operator what came of it. */
@NullMarked
package dev.sporf.verifier.internal.watch;

import org.jspecify.annotations.NullMarked;
