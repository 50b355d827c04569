package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the off-line step makes. It signs one document. */
public final class OneTimeKey implements AutoCloseable {
    private final LongTermKey longTermKey;
    private final AtomicReference<byte @Nullable []> secret;
    private final byte[] commitment;
    private final byte[] sigma;

    OneTimeKey(LongTermKey longTermKey, OneTimeScheme.Commitment commitment, byte[] sigma) {
        this.longTermKey = longTermKey;
        this.secret = new AtomicReference<>(commitment.secret);
        this.commitment = commitment.value;
        this.sigma = sigma;
    }

    /** {@code vk}. It is built at each call, so that a pool holds the public key only once. */
    public Bytes verificationKey() {
        return Bytes.of(longTermKey.verificationKey(commitment));
    }

    /** Returns {@code sigma ‖ pi} and erases the secret, or null if this key is spent, or it or its maker is closed. */
    public byte @Nullable [] sign(Hash baseHash) {
        byte[] k = secret.getAndSet(null);
        if (k == null) {
            return null;
        }
        try {
            byte[] pi = longTermKey.open(k, commitment, baseHash);
            return pi == null ? null : FixedFields.join(sigma, pi);
        } finally {
            Secrets.erase(k);
        }
    }

    @Override
    public void close() {
        byte[] k = secret.getAndSet(null);
        if (k != null) {
            Secrets.erase(k);
        }
    }
}
