/** Attestations: a quote together with the state of the logs that it covers. */
@NullMarked
package dev.sporf.internal.attestation;

import org.jspecify.annotations.NullMarked;
