/** Client puzzles and fast-verifying signatures, as both sides need them: challenges, solutions and client keys. */
@NullMarked
package dev.sporf.internal.protocol.puzzle;

import org.jspecify.annotations.NullMarked;
