package dev.sporf.internal.epoch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.merkle.Leaves;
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
public final class LocalSigner implements Signer {
    public static final String STALENESS =
            "The server has no fresh quote (sporf.epoch.max-staleness): its TPM or time server is failing.";

    private static final byte[] LAST_COMPONENT = "\"@signature-params\": ".getBytes(ISO_8859_1);

    /** In place of the leaf of a signature that nobody may see. */
    private static final long WITHHELD = -1;

    /** The run of a fresh epoch, and that epoch's time. */
    public record FreshEpoch(RunProofs proofs, TimeReading time) {}

    /** What the newest epoch allows: these keys may sign, and what they sign goes into this run's tree. */
    private record Allowed(Run run, QuotedKeys keys, TimeReading time) {}

    private final Duration maxStaleness;
    private final LongSupplier nanoTime;
    private final LongAdder signatures = new LongAdder();
    private final AtomicReference<@Nullable Thread> sleepingLoop = new AtomicReference<>();

    private volatile @Nullable Allowed allowed;
    private volatile boolean stopped;
    private volatile CountDownLatch nextEpoch = new CountDownLatch(1);

    public LocalSigner(Duration maxStaleness, LongSupplier nanoTime) {
        this.maxStaleness = maxStaleness;
        this.nanoTime = nanoTime;
    }

    /** Whether the newest epoch is fresh, and holds a key that has not retired. */
    @Override
    public boolean isFresh() {
        return fresh() != null;
    }

    /** Empty unless {@link #isFresh}. */
    public Optional<FreshEpoch> freshEpoch() {
        return Optional.ofNullable(fresh())
                .map(epoch -> new FreshEpoch(epoch.run().proofs(), epoch.time()));
    }

    @Override
    public String staleness() {
        return STALENESS;
    }

    /** The age of the newest epoch's attested time; empty between runs. */
    public Optional<Duration> epochAge() {
        return Optional.ofNullable(allowed)
                .map(epoch -> Duration.ofNanos(epoch.time().ageNanos(nanoTime.getAsLong())));
    }

    public long signatures() {
        return signatures.sum();
    }

    @Override
    public @Nullable Reservation reserve(Supplier<@Nullable String> lease, boolean mayWait) {
        Allowed epoch = usable();
        return epoch == null
                ? null
                : epoch.keys().reserve(lease, mayWait ? epoch.keys().maxWait() : Duration.ZERO);
    }

    /** Keeps up to this many one-time keys for one client. */
    public Lease lease(int keys) throws NoProofException {
        Allowed epoch = fresh();
        if (epoch == null) {
            throw NoProofException.notNow("The server has no fresh quote, so it leases no keys.");
        }
        return epoch.keys().lease(keys);
    }

    /** Signs a response for which no key was reserved. */
    public @Nullable SignedResponse sign(String lines, String components, Duration patience) {
        return sign(lines, components, Tag.RESPONSE, Reservation.NONE, patience);
    }

    @Override
    public @Nullable SignedResponse sign(
            String lines, String components, Tag tag, Reservation reserved, Duration patience) {
        CountDownLatch epoch = nextEpoch;
        SignedResponse signed = trySign(lines, components, tag, reserved, Duration.ZERO);
        if (signed != null || patience.isZero()) {
            return signed;
        }
        long deadline = System.nanoTime() + patience.toNanos();
        // Keys that can run out have a queue of their own. Waiting outside it would let every new request go first.
        signed = trySign(lines, components, tag, reserved, patience);
        while (signed == null && !stopped && await(epoch, deadline)) {
            epoch = nextEpoch;
            signed = trySign(lines, components, tag, reserved, Duration.ofNanos(deadline - System.nanoTime()));
        }
        return signed;
    }

    @Override
    public @Nullable SignedEvent signEvent(RunId run, BlockBase block, boolean demanded) {
        Allowed epoch = fresh();
        if (epoch == null || !epoch.run().proofs().id().equals(run)) {
            return null;
        }
        var keys = epoch.keys().take(Reservation.NONE, epoch.keys().maxWait());
        long nowMillis = epoch.time().unixMillisAt(nanoTime.getAsLong());
        Hash base = block.at(nowMillis / 1000);
        for (QuotedKey key : keys) {
            byte[] signature = key.signsAt(nowMillis) ? key.sign(base) : null;
            if (signature != null) {
                long leaf = enter(epoch.run(), Leaves.event(base, signature), demanded);
                return leaf == WITHHELD ? null : new SignedEvent(nowMillis / 1000, key.id(), leaf, Bytes.of(signature));
            }
        }
        return null;
    }

    /** Gives out no signature from now on whose leaf is not in the tree already, so that one more quote seals all. */
    public void stop() {
        stopped = true;
    }

    void resume() {
        stopped = false;
    }

    void allow(Run run, QuotedKeys keys, TimeReading time) {
        allowed = new Allowed(run, keys, time);
        CountDownLatch waiting = nextEpoch;
        nextEpoch = new CountDownLatch(1);
        waiting.countDown();
    }

    void withdraw() {
        allowed = null;
    }

    /** Has the next demand for an epoch unpark this thread, so that a busy loop costs a signature nothing. */
    void wakeOnDemand(@Nullable Thread loop) {
        sleepingLoop.set(loop);
    }

    /** Unparks the loop if it sleeps for lack of work. */
    public void wakeLoop() {
        if (sleepingLoop.get() != null) {
            LockSupport.unpark(sleepingLoop.getAndSet(null));
        }
    }

    private @Nullable Allowed usable() {
        Allowed epoch = allowed;
        return epoch == null || stopped || epoch.run().watch().hasSeenSign() ? null : epoch;
    }

    private @Nullable Allowed fresh() {
        Allowed epoch = usable();
        if (epoch == null) {
            return null;
        }
        long now = nanoTime.getAsLong();
        boolean isRecent = epoch.time().ageNanos(now) <= maxStaleness.toNanos();
        return isRecent && epoch.keys().signAt(epoch.time().unixMillisAt(now)) ? epoch : null;
    }

    private @Nullable SignedResponse trySign(
            String lines, String components, Tag tag, Reservation reserved, Duration patience) {
        Allowed epoch = usable();
        if (epoch == null) {
            return null;
        }
        var keys = epoch.keys().take(reserved, patience);
        long nowMillis = epoch.time().unixMillisAt(nanoTime.getAsLong()); // After any wait for a key.
        for (QuotedKey key : keys) {
            if (key.signsAt(nowMillis)) {
                String parameters =
                        components + ";created=" + nowMillis / 1000 + key.parameters() + ";tag=\"" + tag + "\"";
                Hash base = Sha256.of(lines.getBytes(ISO_8859_1), LAST_COMPONENT, parameters.getBytes(ISO_8859_1));
                byte[] signature = key.sign(base);
                long leaf = signature == null
                        ? WITHHELD
                        : enter(epoch.run(), Leaves.response(base, signature), isDemanded(components, tag));
                if (leaf != WITHHELD) {
                    String encoded = Base64.getEncoder().encodeToString(signature);
                    return new SignedResponse(
                            parameters, encoded, epoch.run().proofs().id(), leaf, base);
                }
            }
        }
        return null;
    }

    /**
     * Each check follows the step that it guards. A key that was spent before a snapshot is spent in every copy, and a
     * leaf that was entered before a stop is in the last quote.
     */
    private long enter(Run run, Hash leafHash, boolean demanded) {
        if (run.watch().looksRestored()) {
            wakeLoop();
            return WITHHELD;
        }
        long leaf = run.proofs().enter(leafHash, demanded);
        Allowed newest = allowed;
        if (stopped || newest == null || !newest.run().equals(run)) {
            return WITHHELD;
        }
        signatures.increment();
        return leaf;
    }

    /** A client that sent a nonce verifies, and may ask another node for the seal. Signed fields need a nonce too. */
    private static boolean isDemanded(String components, Tag tag) {
        return tag == Tag.FIELDS || components.contains("\"sporf-nonce\";req");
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
