package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.ProofClient;

/**
 * A TPM as the user names it.
 *
 * @param server the server that runs on it
 * @param fingerprint that of an endorsement key, which the user got from the host itself or from its cloud
 * @param fromCloud whether the user has the cloud's word that this key is a TPM's, so that it needs no certificate
 * @param flag the option that gave the fingerprint, for messages
 */
public record NamedTpm(ProofClient server, Hash fingerprint, boolean fromCloud, String flag) {}
