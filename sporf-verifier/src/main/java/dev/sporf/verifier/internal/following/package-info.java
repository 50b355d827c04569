/** Keeps up with a published policy: when to fetch it, which one to hold, and how to remember that. */
@NullMarked
package dev.sporf.verifier.internal.following;

import org.jspecify.annotations.NullMarked;
