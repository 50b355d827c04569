package dev.sporf.internal.key;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import org.jspecify.annotations.Nullable;

/** A signing key whose secret is erased only when no thread is signing with it. */
final class P256Key implements SigningKey {
    private final Gate gate = new Gate();
    private final P256Scheme scheme;
    private final Engine.Secret secret;
    private final Bytes publicKey;
    private boolean erased;

    P256Key(P256Scheme scheme, Engine.Secret secret) {
        this.scheme = scheme;
        this.secret = secret;
        this.publicKey = secret.publicKey();
    }

    @Override
    public Bytes publicKey() {
        return publicKey;
    }

    @Override
    public byte @Nullable [] sign(Hash baseHash) {
        if (!gate.enter()) {
            return null;
        }
        try {
            return scheme.sign(secret, baseHash);
        } finally {
            gate.leave();
        }
    }

    @Override
    public synchronized void close() {
        if (!erased) {
            erased = true;
            gate.shut();
            secret.close();
            scheme.forget(this);
        }
    }

    @Override
    public String toString() {
        return "P256Key[publicKey=" + publicKey + "]";
    }
}
