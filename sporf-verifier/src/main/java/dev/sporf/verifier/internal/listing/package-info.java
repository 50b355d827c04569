/** Finds names and digests for a policy: in what a build made, and in the lists that other tools keep. */
@NullMarked
package dev.sporf.verifier.internal.listing;

import org.jspecify.annotations.NullMarked;
