package dev.sporf.internal.epoch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.merkle.Leaves;
import dev.sporf.internal.store.RunProofs;
import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.RunId;
import dev.sporf.internal.wire.Sha256;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the filter asks to sign. It uses only keys that an epoch holds, and never waits for a TPM while it has one. */
public final class Signer {
    private final Duration maxStaleness;
    private final LongSupplier nanoTime;
    private final LongAdder signatures = new LongAdder();
    private final AtomicReference<@Nullable Thread> sleepingLoop = new AtomicReference<>();

    private volatile @Nullable QuotedKeys quoted;
    private volatile CountDownLatch nextEpoch = new CountDownLatch(1);

    public Signer(Duration maxStaleness, LongSupplier nanoTime) {
        this.maxStaleness = maxStaleness;
        this.nanoTime = nanoTime;
    }

    /** Whether a response made now could be proved: the newest epoch is fresh, and holds a key that has not retired. */
    public boolean isFresh() {
        QuotedKeys keys = quoted;
        if (keys == null) {
            return false;
        }
        long now = nanoTime.getAsLong();
        return keys.time().ageNanos(now) <= maxStaleness.toNanos()
                && keys.at(keys.time().unixMillisAt(now)) != null;
    }

    /** The age of the newest epoch's attested time; empty between runs. */
    public Optional<Duration> epochAge() {
        return Optional.ofNullable(quoted)
                .map(keys -> Duration.ofNanos(keys.time().ageNanos(nanoTime.getAsLong())));
    }

    public long signatures() {
        return signatures.sum();
    }

    /**
     * Completes a signature base with its parameters, signs it, and enters the response into the tree.
     *
     * @param lines the base's line for each component, each ending in a line feed
     * @param components the inner list that names them
     * @param patience how long to wait when no key is live
     * @return null if no key came in time
     */
    public @Nullable Signed sign(String lines, String components, Duration patience) {
        return sign(lines, components, Protocol.TAG, patience);
    }

    /** The same, under another tag. */
    public @Nullable Signed sign(String lines, String components, String tag, Duration patience) {
        CountDownLatch epoch = nextEpoch;
        Signed signed = trySign(lines, components, tag);
        if (signed != null) {
            return signed;
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (signed == null && await(epoch, deadline)) {
            epoch = nextEpoch;
            signed = trySign(lines, components, tag);
        }
        return signed;
    }

    /**
     * Signs a stream's block, and enters it into the tree.
     *
     * @param baseAt gives the hash to sign for a {@code created}
     * @return null unless this is still that run, and its newest epoch is fresh
     */
    public @Nullable SignedEvent signEvent(RunId run, LongFunction<Hash> baseAt) {
        QuotedKeys keys = quoted;
        if (keys == null || !keys.proofs().id().equals(run) || !isFresh()) {
            return null;
        }
        long nowMillis = keys.time().unixMillisAt(nanoTime.getAsLong());
        Hash base = baseAt.apply(nowMillis / 1000);
        for (ScheduledKey key : keys.keys()) {
            byte[] signature = nowMillis < key.retiresAtMillis() ? key.secret().sign(base) : null;
            if (signature != null) {
                long leaf = enter(keys.proofs(), Leaves.event(base, signature));
                return new SignedEvent(nowMillis / 1000, key.id(), leaf, Bytes.of(signature));
            }
        }
        return null;
    }

    void allow(QuotedKeys keys) {
        quoted = keys;
        CountDownLatch waiting = nextEpoch;
        nextEpoch = new CountDownLatch(1);
        waiting.countDown();
    }

    void withdraw() {
        quoted = null;
    }

    /** Has the next signature unpark this thread, so that a busy loop costs a signature nothing. */
    void wakeOnSignature(@Nullable Thread loop) {
        sleepingLoop.set(loop);
    }

    private @Nullable Signed trySign(String lines, String components, String tag) {
        QuotedKeys keys = quoted;
        if (keys == null) {
            return null;
        }
        long nowMillis = keys.time().unixMillisAt(nanoTime.getAsLong());
        for (ScheduledKey key : keys.keys()) {
            // A key can be erased between this check and its use. The next one is quoted too, and takes over.
            if (nowMillis < key.retiresAtMillis()) {
                String parameters =
                        components + ";created=" + nowMillis / 1000 + key.parameters() + ";tag=\"" + tag + "\"";
                Signed signed = signWith(key, keys.proofs(), lines, parameters);
                if (signed != null) {
                    return signed;
                }
            }
        }
        return null;
    }

    private @Nullable Signed signWith(ScheduledKey key, RunProofs proofs, String lines, String parameters) {
        Hash baseHash = Sha256.of((lines + "\"@signature-params\": " + parameters).getBytes(ISO_8859_1));
        byte[] signature = key.secret().sign(baseHash);
        if (signature == null) {
            return null;
        }
        long leaf = enter(proofs, Leaves.response(baseHash, signature));
        return new Signed(parameters, Base64.getEncoder().encodeToString(signature), proofs.id(), leaf, baseHash);
    }

    private long enter(RunProofs proofs, Hash leafHash) {
        long leaf = proofs.tree().append(leafHash);
        signatures.increment();
        if (sleepingLoop.get() != null) {
            LockSupport.unpark(sleepingLoop.getAndSet(null));
        }
        return leaf;
    }

    private static boolean await(CountDownLatch epoch, long deadline) {
        try {
            return epoch.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
