/** The server's side of client puzzles: who must pay for what is scarce, how much, and whether they have. */
@NullMarked
package dev.sporf.internal.guard;

import org.jspecify.annotations.NullMarked;
