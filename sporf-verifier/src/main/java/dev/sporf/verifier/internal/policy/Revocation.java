package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Optional;

/**
 * A machine's, an issuer's or a publisher's key that counts for nothing.
 *
 * @param key the hash of its SubjectPublicKeyInfo
 * @param name for people
 */
public record Revocation(Hash key, Optional<String> name) {
    /** Safe to print. */
    public String describe() {
        return name.map(text -> "\"" + Text.printable(text) + "\", ").orElse("") + "the key " + key;
    }
}
