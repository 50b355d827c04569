package dev.sporf.internal.epoch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.paper.stock.KeyStock;
import dev.sporf.internal.paper.stock.TakenKey;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Signs beside the epoch loop. It uses only keys that an epoch holds, and never waits for a TPM while it has one. */
public final class Signer implements Signatory {
    public static final String STALENESS =
            "The server has no fresh quote (sporf.epoch.max-staleness): its TPM or time server is failing.";

    /** In place of the leaf of a signature that nobody may see. */
    private static final long WITHHELD = -1;

    private final Duration maxStaleness;
    private final LongSupplier nanoTime;
    private final LongAdder signatures = new LongAdder();
    private final AtomicReference<@Nullable Thread> sleepingLoop = new AtomicReference<>();

    private volatile @Nullable QuotedKeys quoted;
    private volatile @Nullable RestoreWatch watch;
    private volatile boolean stopped;
    private volatile CountDownLatch nextEpoch = new CountDownLatch(1);

    public Signer(Duration maxStaleness, LongSupplier nanoTime) {
        this.maxStaleness = maxStaleness;
        this.nanoTime = nanoTime;
    }

    /** Whether the newest epoch is fresh, and holds a key that has not retired. */
    @Override
    public boolean isFresh() {
        QuotedKeys keys = usable();
        if (keys == null) {
            return false;
        }
        long now = nanoTime.getAsLong();
        return keys.time().ageNanos(now) <= maxStaleness.toNanos()
                && (keys.stock() != null || keys.at(keys.time().unixMillisAt(now)) != null);
    }

    @Override
    public String staleness() {
        return STALENESS;
    }

    /** The age of the newest epoch's attested time; empty between runs. */
    public Optional<Duration> epochAge() {
        return Optional.ofNullable(quoted)
                .map(keys -> Duration.ofNanos(keys.time().ageNanos(nanoTime.getAsLong())));
    }

    public long signatures() {
        return signatures.sum();
    }

    @Override
    public @Nullable Reservation reserve(Supplier<@Nullable String> lease, boolean mayWait) {
        QuotedKeys keys = usable();
        KeyStock stock = keys == null ? null : keys.stock();
        if (stock == null) {
            return keys == null ? null : Reservation.NONE;
        }
        String token = lease.get();
        TakenKey key = stock.take(token, mayWait ? stock.settings().maxWait() : Duration.ZERO);
        return key == null ? null : new HeldKey(key, token);
    }

    /** Keeps up to this many one-time keys for one client. */
    public Lease lease(int keys) throws NoProofException {
        QuotedKeys newest = quoted;
        if (newest == null || !isFresh()) {
            throw NoProofException.notNow("The server has no fresh quote, so it leases no keys.");
        }
        KeyStock stock = newest.stock();
        if (stock == null) {
            throw NoProofException.unknown(
                    "This server's scheme needs no leases: one key proof serves many responses.");
        }
        return stock.lease(keys);
    }

    /** Signs a response for which no key was reserved. */
    public @Nullable Signed sign(String lines, String components, Duration patience) {
        return sign(lines, components, Tag.RESPONSE, Reservation.NONE, patience);
    }

    @Override
    public @Nullable Signed sign(String lines, String components, Tag tag, Reservation reserved, Duration patience) {
        CountDownLatch epoch = nextEpoch;
        Signed signed = trySign(lines, components, tag, reserved, Duration.ZERO);
        if (signed != null || patience.isZero()) {
            return signed;
        }
        long deadline = System.nanoTime() + patience.toNanos();
        // A stock has a queue of its own. Waiting outside it would let every new request go first.
        signed = trySign(lines, components, tag, reserved, patience);
        while (signed == null && !stopped && await(epoch, deadline)) {
            epoch = nextEpoch;
            signed = trySign(lines, components, tag, reserved, Duration.ofNanos(deadline - System.nanoTime()));
        }
        return signed;
    }

    @Override
    public @Nullable SignedEvent signEvent(RunId run, BlockBase block) {
        QuotedKeys keys = quoted;
        if (keys == null || !keys.proofs().id().equals(run) || !isFresh()) {
            return null;
        }
        KeyStock stock = keys.stock();
        if (stock != null) {
            return signEventOnce(stock, keys.time(), block);
        }
        long nowMillis = keys.time().unixMillisAt(nanoTime.getAsLong());
        Hash base = block.at(nowMillis / 1000);
        for (ScheduledKey key : keys.keys()) {
            byte[] signature = nowMillis < key.retiresAtMillis() ? key.secret().sign(base) : null;
            if (signature != null) {
                return enteredEvent(keys.proofs(), nowMillis / 1000, key.id(), base, signature);
            }
        }
        return null;
    }

    /**
     * Enters the static tree of another process, dated by its scan, and no later than the newest epoch.
     *
     * @return null unless that epoch is fresh
     */
    public @Nullable StaticLeaf enterStaticTree(long size, Hash root, Duration age) {
        QuotedKeys keys = quoted;
        if (keys == null || !isFresh()) {
            return null;
        }
        long scannedAt = keys.time().unixMillisAt(nanoTime.getAsLong()) - age.toMillis();
        long currentAt = Math.max(0, Math.min(scannedAt, keys.time().time().unixMillis()));
        long index = keys.proofs().enterStaticTree(Leaves.staticTree(size, root, currentAt));
        wakeLoop();
        return new StaticLeaf(keys.proofs().id(), index, currentAt);
    }

    /** Gives out no signature from now on whose leaf is not in the tree already, so that one more quote seals all. */
    public void stop() {
        stopped = true;
    }

    void resume() {
        stopped = false;
    }

    void allow(QuotedKeys keys, RestoreWatch ofRun) {
        watch = ofRun;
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

    /** Unparks the loop if it sleeps for lack of work. */
    void wakeLoop() {
        if (sleepingLoop.get() != null) {
            LockSupport.unpark(sleepingLoop.getAndSet(null));
        }
    }

    private boolean hasKeysOf(RunProofs run) {
        QuotedKeys keys = quoted;
        return keys != null && keys.proofs().equals(run);
    }

    private @Nullable QuotedKeys usable() {
        QuotedKeys keys = quoted;
        return keys == null || stopped || requireNonNull(watch).hasSeenSign() ? null : keys;
    }

    private @Nullable Signed trySign(
            String lines, String components, Tag tag, Reservation reserved, Duration patience) {
        QuotedKeys keys = usable();
        if (keys == null) {
            return null;
        }
        KeyStock stock = keys.stock();
        if (stock != null) {
            TakenKey key = HeldKey.redeem(reserved, stock, patience);
            return key == null ? null : signOnce(key, keys, lines, components, tag);
        }
        long nowMillis = keys.time().unixMillisAt(nanoTime.getAsLong());
        for (ScheduledKey key : keys.keys()) {
            // A key can be erased between this check and its use. The next one is quoted too, and takes over.
            if (nowMillis < key.retiresAtMillis()) {
                String parameters = parameters(components, nowMillis, key.parameters(), tag);
                Hash baseHash = baseHash(lines, parameters);
                Signed signed = entered(
                        keys.proofs(), parameters, baseHash, key.secret().sign(baseHash));
                if (signed != null) {
                    return signed;
                }
            }
        }
        return null;
    }

    /** No {@code alg} is sent, since the paper's schemes are not in RFC 9421's registry. */
    private @Nullable Signed signOnce(TakenKey key, QuotedKeys keys, String lines, String components, Tag tag) {
        long nowMillis = keys.time().unixMillisAt(nanoTime.getAsLong());
        String parameters = parameters(components, nowMillis, ";keyid=\"" + key.disclose() + "\"", tag);
        Hash baseHash = baseHash(lines, parameters);
        return entered(keys.proofs(), parameters, baseHash, key.sign(baseHash));
    }

    private @Nullable SignedEvent signEventOnce(KeyStock stock, TimeReading time, BlockBase block) {
        TakenKey key = HeldKey.redeem(Reservation.NONE, stock, stock.settings().maxWait());
        if (key == null) {
            return null;
        }
        long created = time.unixMillisAt(nanoTime.getAsLong()) / 1000;
        Hash base = block.at(created);
        return enteredEvent(stock.proofs(), created, key.disclose(), base, key.sign(base));
    }

    private static String parameters(String components, long nowMillis, String ofKey, Tag tag) {
        return components + ";created=" + nowMillis / 1000 + ofKey + ";tag=\"" + tag + "\"";
    }

    private static Hash baseHash(String lines, String parameters) {
        return Sha256.of((lines + "\"@signature-params\": " + parameters).getBytes(ISO_8859_1));
    }

    private @Nullable SignedEvent enteredEvent(
            RunProofs proofs, long created, KeyId key, Hash base, byte @Nullable [] signature) {
        if (signature == null) {
            return null;
        }
        long leaf = enter(proofs, Leaves.event(base, signature));
        return leaf == WITHHELD ? null : new SignedEvent(created, key, leaf, Bytes.of(signature));
    }

    private @Nullable Signed entered(RunProofs proofs, String parameters, Hash baseHash, byte @Nullable [] signature) {
        if (signature == null) {
            return null;
        }
        long leaf = enter(proofs, Leaves.response(baseHash, signature));
        return leaf == WITHHELD
                ? null
                : new Signed(parameters, Base64.getEncoder().encodeToString(signature), proofs.id(), leaf, baseHash);
    }

    /**
     * Each check follows the step that it guards. A key that was spent before a snapshot is spent in every copy, and a
     * leaf that was entered before a stop is in the last quote.
     */
    private long enter(RunProofs proofs, Hash leafHash) {
        long leaf =
                requireNonNull(watch).looksRestored() ? WITHHELD : proofs.tree().append(leafHash);
        wakeLoop();
        if (leaf == WITHHELD || stopped || !hasKeysOf(proofs)) {
            return WITHHELD;
        }
        signatures.increment();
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
