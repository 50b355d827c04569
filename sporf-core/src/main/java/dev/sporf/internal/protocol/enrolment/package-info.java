/** What a server and a verifier exchange to show that an attestation key lives in a certified TPM. */
@NullMarked
package dev.sporf.internal.protocol.enrolment;

import org.jspecify.annotations.NullMarked;
