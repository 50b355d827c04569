/** The commands of {@code sporf-verifier.jar}. */
@NullMarked
package dev.sporf.verifier.internal.cli;

import org.jspecify.annotations.NullMarked;
