package dev.sporf.internal.epoch.store;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Bytes;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;

/** One-time keys that entered the tree together, with consecutive numbers and neighbouring leaves. */
public final class KeyBatch {
    private final KeyId first;
    private final String alg;
    private final long notAfter;

    // Built on demand, since most of a verification key is the same for all of them.
    private final List<Supplier<Bytes>> publicKeys;

    private final AtomicIntegerArray disclosed;

    KeyBatch(KeyId first, String alg, List<Supplier<Bytes>> publicKeys, long notAfter) {
        this.first = first;
        this.alg = alg;
        this.notAfter = notAfter;
        this.publicKeys = List.copyOf(publicKeys);
        this.disclosed = new AtomicIntegerArray(publicKeys.size());
    }

    /**
     * Lets clients have the proof of a key that is being spent or leased. Until then its commitment is withheld, since
     * the proofs of DL and RSA assume that documents do not depend on it.
     */
    public KeyId disclose(int position) {
        disclosed.set(position, 1);
        return id(position);
    }

    long firstNumber() {
        return first.number();
    }

    int size() {
        return publicKeys.size();
    }

    boolean isDisclosed(int position) {
        return disclosed.get(position) == 1;
    }

    KeyLeaf leaf(int position) {
        return new KeyLeaf(
                id(position).toString(), alg, publicKeys.get(position).get(), notAfter);
    }

    private KeyId id(int position) {
        return new KeyId(first.run(), first.number() + position);
    }
}
