/** Keeps a policy up to date: changes it, says what changed, and compares it with a live server. */
@NullMarked
package dev.sporf.verifier.internal.upkeep;

import org.jspecify.annotations.NullMarked;
