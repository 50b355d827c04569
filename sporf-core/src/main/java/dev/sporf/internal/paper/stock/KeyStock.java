package dev.sporf.internal.paper.stock;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.key.Protection;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.wire.KernelRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's one-time keys. The epoch loop calls {@link #enter} before each quote and {@link #quoted} after it; any
 * thread may take keys.
 */
public final class KeyStock implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(KeyStock.class);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(5);
    private static final int TOKEN_BYTES = 18;

    /**
     * What the stock needs of its run.
     *
     * @param lifetime how long a key may sign under one leaf
     * @param askForQuote wakes the epoch loop
     */
    public record Home(
            RunProofs proofs, Duration lifetime, Duration retention, LongSupplier nanoTime, Runnable askForQuote) {}

    private record Unquoted(List<StockKey> entered, List<StockKey> renewed) {}

    private final StockSettings settings;
    private final Home home;
    private final LongTermKey longTermKey;
    private final StockQueue shelf;
    private final Entries entries;
    private final StockWorkers makers;

    private @Nullable Unquoted unquoted;
    private volatile @Nullable TimeReading time;

    private KeyStock(StockSettings settings, Home home, LongTermKey longTermKey) {
        this.settings = settings;
        this.home = home;
        this.longTermKey = longTermKey;
        this.shelf = new StockQueue(settings.capacity(), settings.refillBelow());
        this.entries = new Entries(algorithm(), home.proofs().keyBatches(), home.lifetime(), home.retention());
        shelf.add(longTermKey.newOneTimeKey()); // So that the first epoch can sign.
        this.makers = new StockWorkers(settings.workers(), longTermKey, shelf, this::askForQuoteIfLow);
    }

    /** Makes a long-term key, which can take minutes, and starts the workers. */
    public static KeyStock open(StockSettings settings, Home home) {
        if (settings.scheme().isPaperProfile()) {
            log.warn("{} has 1024-bit keys, which are not secure. Use it for benchmarks only.", settings.scheme());
        }
        LongTermKey key = PrimeSearch.await(
                settings.scheme(), () -> settings.generator().apply(settings.scheme()), REPORT_EVERY, log::info);
        return new KeyStock(settings, home, key);
    }

    public String algorithm() {
        return settings.scheme().toString();
    }

    public String engine() {
        return longTermKey.engine();
    }

    public Protection protection() {
        return longTermKey.protection();
    }

    public StockSettings settings() {
        return settings;
    }

    public RunProofs proofs() {
        return home.proofs();
    }

    /** How many keys any request could have now. */
    public int available() {
        return shelf.available();
    }

    public boolean awaitsQuote() {
        return shelf.awaitsQuote();
    }

    /** Enters the new keys into the tree, and once more those that have spent half of their lifetime unused. */
    public void enter(long nowMillis, long nowNanos) {
        // While quotes fail, the tree does not grow.
        if (unquoted == null) {
            Moment now = new Moment(nowMillis, nowNanos);
            StockQueue.Intake intake =
                    shelf.intake(now, now.plus(home.lifetime().dividedBy(2)));
            unquoted = new Unquoted(entries.enter(intake.fresh(), now), entries.enter(intake.ageing(), now));
        }
    }

    /** An epoch that holds all that was entered has been published, so those keys may sign. */
    public void quoted(TimeReading timeOfEpoch) {
        time = timeOfEpoch;
        Unquoted keys = requireNonNull(unquoted);
        unquoted = null;
        shelf.quoted(keys.entered(), keys.renewed(), now());
    }

    /** Forgets the proofs that nobody can need any more, and says whether any are left. */
    public boolean forgetExpired(long nowNanos) {
        return entries.forgetExpired(nowNanos);
    }

    /**
     * Takes the next key of a lease, or any key if that lease has none.
     *
     * @return null if none came in time
     */
    public @Nullable TakenKey take(@Nullable String lease, Duration patience) {
        CompletableFuture<@Nullable StockKey> claim = shelf.claim(lease, now());
        StockKey key = claim.isDone() ? claim.join() : await(claim, patience);
        return key == null ? null : new TakenKey(this, key);
    }

    /** Keeps up to this many keys for one client, for a third of their lifetime. */
    public Lease lease(int wanted) throws NoProofException {
        if (settings.maxLease() == 0) {
            throw NoProofException.unknown("This server gives no leases (sporf.keys.max-lease).");
        }
        String token = newToken();
        Duration duration = home.lifetime().dividedBy(3);
        Moment now = now();
        List<KeyId> keys = shelf.lease(token, Math.min(wanted, settings.maxLease()), now, now.plus(duration)).stream()
                .map(StockKey::disclose)
                .toList();
        askForQuoteIfLow();
        if (keys.isEmpty()) {
            throw NoProofException.notNow("No keys can be spared for a lease. Go on without one.");
        }
        return new Lease(token, duration, home.proofs().proofOfOneTimeKeys(keys));
    }

    /** Stops the workers, waits for them, and erases the keys. */
    @Override
    public void close() {
        shelf.close();
        makers.join();
        longTermKey.close();
    }

    Moment now() {
        long nanos = home.nanoTime().getAsLong();
        return new Moment(requireNonNull(time).unixMillisAt(nanos), nanos);
    }

    /** The key gets a new leaf, so that it is not spent under an id that a lease has listed for someone else. */
    void takeBack(StockKey key) {
        shelf.add(key.secret());
        askForQuoteIfLow();
    }

    private @Nullable StockKey await(CompletableFuture<@Nullable StockKey> claim, Duration patience) {
        askForQuoteIfLow();
        try {
            return claim.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return shelf.giveUp(claim);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return shelf.giveUp(claim);
        }
    }

    private void askForQuoteIfLow() {
        if (shelf.awaitsQuote()) {
            home.askForQuote().run();
        }
    }

    private static String newToken() {
        return Base64.getUrlEncoder().encodeToString(KernelRandom.bytes(TOKEN_BYTES));
    }
}
