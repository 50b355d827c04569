/** What a verifier trusts, and the file that says so. */
@NullMarked
package dev.sporf.verifier.internal.policy;

import org.jspecify.annotations.NullMarked;
