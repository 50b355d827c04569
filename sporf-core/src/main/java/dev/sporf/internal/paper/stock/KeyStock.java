package dev.sporf.internal.paper.stock;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.QuotedKeys;
import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.RunKeys;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.wire.KernelRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's one-time keys, each of which is a leaf. None is ever made in line. The epoch loop calls {@link #enter} before each quote and {@link #quoted} after it; any
 * thread may take keys.
 */
public final class KeyStock implements RunKeys, QuotedKeys {
    private static final Logger log = LoggerFactory.getLogger(KeyStock.class);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(5);
    private static final int TOKEN_BYTES = 18;

    /** A key that is kept for one request, until it signs or is given back. */
    private record Held(
            KeyStock stock,
            AtomicReference<@Nullable StockKey> key,
            @Nullable String lease) implements Reservation {
        @Override
        public void cancel() {
            StockKey unused = key.getAndSet(null);
            if (unused != null) {
                stock.takeBack(unused);
            }
        }
    }

    private record Unquoted(List<StockKey> entered, List<StockKey> renewed) {}

    private final StockSettings settings;
    private final Home home;
    private final LongTermKey longTermKey;
    private final StockQueue queue;
    private final KeyBatches batches;
    private final StockWorkers workers;

    private @Nullable Unquoted unquoted;
    private volatile @Nullable TimeReading time;

    private KeyStock(StockSettings settings, Home home, LongTermKey longTermKey) {
        this.settings = settings;
        this.home = home;
        this.longTermKey = longTermKey;
        this.queue = new StockQueue(settings.capacity(), settings.refillBelow());
        this.batches = new KeyBatches(algorithm(), home.proofs(), home.timing());
        home.proofs().proveKeysWith(batches);
        queue.add(longTermKey.newOneTimeKey()); // So that the first epoch can sign.
        this.workers = new StockWorkers(settings.workers(), longTermKey, queue, this::askForQuoteIfLow);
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

    @Override
    public String algorithm() {
        return settings.scheme().toString();
    }

    @Override
    public String engine() {
        return longTermKey.engine();
    }

    @Override
    public PoolStatus pool() {
        return new PoolStatus(
                queue.available(),
                settings.capacity(),
                0,
                Optional.empty(),
                longTermKey.protection().toString());
    }

    @Override
    public boolean awaitsQuote() {
        return queue.awaitsQuote();
    }

    /** Enters the new keys into the tree, and once more those that have spent half of their lifetime unused. */
    @Override
    public void enter(long nowMillis, long nowNanos) {
        // While quotes fail, the tree does not grow.
        if (unquoted == null) {
            Moment now = new Moment(nowMillis, nowNanos);
            StockQueue.Intake intake =
                    queue.intake(now, now.plus(home.timing().keyLifetime().dividedBy(2)));
            unquoted = new Unquoted(batches.enter(intake.fresh(), now), batches.enter(intake.ageing(), now));
        }
    }

    @Override
    public QuotedKeys quoted(TimeReading timeOfEpoch) {
        time = timeOfEpoch;
        Unquoted keys = requireNonNull(unquoted);
        unquoted = null;
        queue.quoted(keys.entered(), keys.renewed(), now());
        return this;
    }

    @Override
    public boolean forgetExpired(long nowNanos) {
        return batches.forgetExpired(nowNanos);
    }

    @Override
    public boolean signAt(long nowMillis) {
        return true;
    }

    @Override
    public Duration maxWait() {
        return settings.maxWait();
    }

    @Override
    public @Nullable Reservation reserve(Supplier<@Nullable String> lease, Duration patience) {
        String token = lease.get();
        StockKey key = next(token, patience);
        return key == null ? null : new Held(this, new AtomicReference<>(key), token);
    }

    /** The reserved key, or another if the request has outlived that key or its run. */
    @Override
    public List<StockKey> take(Reservation reserved, Duration patience) {
        Held held = reserved instanceof Held own ? own : null;
        StockKey key = held == null ? null : held.key().getAndSet(null);
        if (held == null || key == null) {
            key = next(held == null ? null : held.lease(), patience);
        } else if (!held.stock().equals(this)) {
            held.stock().takeBack(key);
            key = next(null, patience);
        }
        while (key != null && key.retires().hasComeAt(now())) {
            takeBack(key);
            key = next(null, patience);
        }
        return key == null ? List.of() : List.of(key);
    }

    /** A lease lasts for a third of its keys' lifetime. */
    @Override
    public Lease lease(int wanted) throws NoProofException {
        if (settings.maxLease() == 0) {
            throw NoProofException.unknown("This server gives no leases (sporf.keys.max-lease).");
        }
        String token = newToken();
        Duration duration = home.timing().keyLifetime().dividedBy(3);
        Moment now = now();
        List<Long> keys = queue.lease(token, Math.min(wanted, settings.maxLease()), now, now.plus(duration)).stream()
                .map(key -> key.id().number())
                .toList();
        askForQuoteIfLow();
        if (keys.isEmpty()) {
            throw NoProofException.notNow("No keys can be spared for a lease. Go on without one.");
        }
        return new Lease(token, duration, batches.prove(keys));
    }

    @Override
    public void close() {
        queue.close();
        workers.join();
        longTermKey.close();
    }

    private Moment now() {
        long nanos = home.nanoTime().getAsLong();
        return new Moment(requireNonNull(time).unixMillisAt(nanos), nanos);
    }

    /** The key gets a new leaf, so that it is not spent under an id that a lease has listed for someone else. */
    private void takeBack(StockKey key) {
        queue.add(key.secret());
        askForQuoteIfLow();
    }

    /** The next key of a lease, or any key if that lease has none. Null if none came in time. */
    private @Nullable StockKey next(@Nullable String lease, Duration patience) {
        CompletableFuture<@Nullable StockKey> claim = queue.claim(lease, now());
        askForQuoteIfLow();
        if (claim.isDone()) {
            return claim.join();
        }
        try {
            return claim.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return queue.giveUp(claim);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return queue.giveUp(claim);
        }
    }

    private void askForQuoteIfLow() {
        if (queue.awaitsQuote()) {
            home.askForQuote().run();
        }
    }

    private static String newToken() {
        return Base64.getUrlEncoder().encodeToString(KernelRandom.bytes(TOKEN_BYTES));
    }
}
