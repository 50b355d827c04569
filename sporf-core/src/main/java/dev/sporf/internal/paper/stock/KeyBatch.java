package dev.sporf.internal.paper.stock;

import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** One-time keys that entered the tree together, with consecutive numbers and neighbouring leaves. */
final class KeyBatch {
    private final KeyId first;
    private final String alg;
    private final long notAfter;

    // Their verification keys are built on demand, since most of one is the same for all of them.
    private final List<OneTimeKey> keys;

    private final AtomicIntegerArray disclosed;

    KeyBatch(KeyId first, String alg, List<OneTimeKey> keys, long notAfter) {
        this.first = first;
        this.alg = alg;
        this.notAfter = notAfter;
        this.keys = List.copyOf(keys);
        this.disclosed = new AtomicIntegerArray(keys.size());
    }

    /**
     * Lets clients have the proof of a key that is being spent or leased. Until then its commitment is withheld, since
     * the proofs of DL and RSA assume that documents do not depend on it.
     */
    KeyId disclose(int position) {
        disclosed.set(position, 1);
        return id(position);
    }

    int size() {
        return keys.size();
    }

    boolean isDisclosed(int position) {
        return disclosed.get(position) == 1;
    }

    KeyLeaf leaf(int position) {
        return new KeyLeaf(id(position).toString(), alg, keys.get(position).verificationKey(), notAfter);
    }

    private KeyId id(int position) {
        return new KeyId(first.run(), first.number() + position);
    }
}
