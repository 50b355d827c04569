package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.SchemeVerifier;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.ecdsa.EcdsaKey;
import java.util.Optional;

/** A key of a run's tree, decoded once. */
public interface VerificationKey {
    /** Empty if the scheme is unknown or the key invalid. */
    static Optional<VerificationKey> of(KeyLeaf leaf) {
        if (leaf.alg().equals(KeyLeaf.ECDSA_P256)) {
            return EcdsaKey.of(leaf.publicKey().toArray()).map(key -> key::verifies);
        }
        return SchemeName.parse(leaf.alg())
                .flatMap(scheme -> SchemeVerifier.of(scheme, leaf.publicKey()))
                .map(verifier -> verifier::verifies);
    }

    boolean verifies(Hash baseHash, byte[] signature);
}
