package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.VerificationKey;
import java.util.List;
import java.util.Optional;

/** A key that a checked epoch includes. */
final class ProvedKey {
    private final KeyProof.Key listed;
    private final CheckedEpoch epoch;
    private final Optional<VerificationKey> decoded;

    private ProvedKey(KeyProof.Key listed, CheckedEpoch epoch, Optional<VerificationKey> decoded) {
        this.listed = listed;
        this.epoch = epoch;
        this.decoded = decoded;
    }

    // Step 4: the key is listed, and its path holds.
    static ProvedKey find(KeyProof proof, CheckedEpoch epoch, String keyId) throws RejectedException {
        return proof.keys().stream()
                .filter(key -> key.leaf().id().equals(keyId))
                .flatMap(key -> prove(key, epoch).stream())
                .findFirst()
                .orElseThrow(() -> new RejectedException(
                        Reason.NOT_INCLUDED,
                        "the key proof does not show the key " + Text.printable(keyId) + " to be in the quoted tree."
                                + " The proof was changed on the way, or the key is not that machine's"));
    }

    static Optional<ProvedKey> prove(KeyProof.Key key, CheckedEpoch epoch) {
        return epoch.includes(key.inclusion(), key.leaf().hash())
                ? Optional.of(new ProvedKey(key, epoch, VerificationKey.of(key.leaf())))
                : Optional.empty();
    }

    // Step 4: its scheme is allowed.
    ProvedKey requireAllowedScheme() throws RejectedException {
        if (!epoch.policy().document().schemes().contains(leaf().alg())) {
            throw new RejectedException(
                    Reason.SCHEME_NOT_ALLOWED,
                    "the key's scheme, " + Text.printable(leaf().alg()) + ", is not in the policy's schemes. Add it"
                            + " there, or change sporf.keys.scheme on the server");
        }
        return this;
    }

    boolean verifies(Hash baseHash, byte[] signature) throws RejectedException {
        VerificationKey key = decoded.orElseThrow(() -> new RejectedException(
                Reason.BAD_SIGNATURE,
                "the signature cannot be checked: its key is invalid, or this verifier does not know the scheme "
                        + Text.printable(leaf().alg())));
        return key.verifies(baseHash, signature);
    }

    /** The same key, once its epoch has passed under another policy. */
    ProvedKey under(CheckedEpoch again) {
        return new ProvedKey(listed, again, decoded);
    }

    KeyLeaf leaf() {
        return listed.leaf();
    }

    CheckedEpoch epoch() {
        return epoch;
    }

    /** The proof of this key alone. */
    KeyProof proof() {
        return new KeyProof(epoch.epoch(), List.of(listed));
    }
}
