package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.ProofClient;

/**
 * A TPM as the user names it.
 *
 * @param server the server that runs on it
 * @param fingerprint that of an endorsement key, which the user got from the host itself
 * @param flag the option that gave the fingerprint, for messages
 */
public record NamedTpm(ProofClient server, Hash fingerprint, String flag) {}
