/** The appraisal of an attestation, the keys that it proves, and a cache for both. Nothing here does I/O. */
@NullMarked
package dev.sporf.verifier.internal.appraisal;

import org.jspecify.annotations.NullMarked;
