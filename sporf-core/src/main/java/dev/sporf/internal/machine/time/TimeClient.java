package dev.sporf.internal.machine.time;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a time server in the background, so that a reading is always at hand. */
public final class TimeClient implements TimeSource {
    private static final Logger LOG = LoggerFactory.getLogger(TimeClient.class);

    /**
     * @param interval between polls
     * @param request for one whole request
     * @param firstReading how long a server that is starting too is waited for
     */
    record Timing(Duration interval, Duration request, Duration firstReading) {
        static final Timing DEFAULT = new Timing(Duration.ofMillis(500), Duration.ofSeconds(5), Duration.ofSeconds(10));
    }

    private final URI url;
    private final Timing timing;
    private final ScheduledExecutorService threads;
    private final TimeRequests requests;
    private final TimeFollower follower;
    private final CountDownLatch firstAttempt = new CountDownLatch(1);
    private volatile @Nullable TimeReading reading;
    private volatile @Nullable String trouble;

    TimeClient(URI url, LongSupplier nanoTime, Timing timing) throws IOException {
        URI resources = TimeRequests.resourcesOf(url);
        this.url = url;
        this.timing = timing;
        // One thread polls, and the other ends a request that takes too long.
        this.threads = Executors.newScheduledThreadPool(2, Threads.named("sporf-time-client"));
        this.requests = new TimeRequests(resources, timing.request(), threads);
        this.follower = new TimeFollower(requests, nanoTime);
    }

    /**
     * Starts to follow the time server at this URL.
     *
     * @throws IOException if it gives no good reading within ten seconds
     */
    public static TimeClient connect(URI url, LongSupplier nanoTime) throws IOException {
        return connect(url, nanoTime, Timing.DEFAULT);
    }

    static TimeClient connect(URI url, LongSupplier nanoTime, Timing timing) throws IOException {
        TimeClient client = new TimeClient(url, nanoTime, timing);
        try {
            startAll(List.of(client), timing);
            return client;
        } catch (IOException e) {
            client.close();
            throw e;
        }
    }

    /** Returns the first that has a reading, once each has been tried, so that the first epoch names them all. */
    static TimeClient startAll(List<TimeClient> clients, Timing timing) throws IOException {
        CountDownLatch anyReading = new CountDownLatch(1);
        clients.forEach(client -> client.start(anyReading));
        try {
            if (!anyReading.await(timing.firstReading().toMillis(), TimeUnit.MILLISECONDS)) {
                String troubles = clients.stream()
                        .map(client -> client.trouble().orElse(client.describe("it does not answer")))
                        .collect(Collectors.joining("; "));
                throw new IOException(troubles + ". Start sporf-timeserver there, or correct sporf.time.url.");
            }
            long deadline = System.nanoTime() + timing.request().toNanos();
            for (TimeClient client : clients) {
                client.firstAttempt.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the time server");
        }
        return clients.stream()
                .filter(client -> client.reading != null)
                .findFirst()
                .orElseThrow();
    }

    private void start(CountDownLatch anyReading) {
        Future<?> unused = threads.scheduleWithFixedDelay(
                () -> poll(anyReading), 0, timing.interval().toMillis(), TimeUnit.MILLISECONDS);
    }

    private void poll(CountDownLatch anyReading) {
        try {
            TimeReading last = reading;
            reading = follower.next(last);
            if (trouble != null && last != null) {
                LOG.info("The time server at {} is back", url);
            }
            trouble = null;
            anyReading.countDown();
        } catch (IOException | RuntimeException e) {
            // Whatever escapes from here would end the polling for good.
            String problem = describe(e.getMessage() == null ? e.toString() : e.getMessage());
            if (trouble == null && reading != null && !threads.isShutdown()) {
                LOG.warn("{}", problem);
            }
            trouble = problem;
        }
        firstAttempt.countDown();
    }

    String describe(String problem) {
        return "No attested time from " + url + " (sporf.time.url): " + Text.printable(problem);
    }

    URI url() {
        return url;
    }

    Optional<TimeReading> newest() {
        return Optional.ofNullable(reading);
    }

    @Override
    public TimeReading read() {
        return requireNonNull(reading);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        requests.abort();
        try {
            threads.awaitTermination(timing.request().multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
