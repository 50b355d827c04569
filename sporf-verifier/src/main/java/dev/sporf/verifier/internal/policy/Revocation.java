package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.Hash;
import java.util.Optional;

/**
 * A machine's, an issuer's or a publisher's key that counts for nothing.
 *
 * @param key the hash of its SubjectPublicKeyInfo
 * @param name for people
 */
public record Revocation(Hash key, Optional<String> name) {}
