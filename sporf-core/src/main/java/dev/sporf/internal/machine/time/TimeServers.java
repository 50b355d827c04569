package dev.sporf.internal.machine.time;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows several time servers at once, and stays with one until it fails. A change thus waits for no request. */
public final class TimeServers implements TimeSource {
    private static final Logger LOG = LoggerFactory.getLogger(TimeServers.class);

    /** A server that hangs is left after this, and not only once its request has timed out. */
    private static final Duration LATE = TimeAuthority.PERIOD.multipliedBy(3);

    /** Readings of clocks that agree still differ by a period, a quote and a poll. */
    private static final long MAX_SKEW_MILLIS = 5_000;

    private final List<TimeClient> clients;
    private final Clock clock;
    private final LongSupplier nanoTime;
    private TimeClient current;

    private TimeServers(List<TimeClient> clients, TimeClient first, Clock clock, LongSupplier nanoTime) {
        this.clients = List.copyOf(clients);
        this.current = first;
        this.clock = clock;
        this.nanoTime = nanoTime;
    }

    /**
     * Starts with the first of these that answers.
     *
     * @param clock this machine's, which only decides between time servers that disagree
     * @throws IOException if none gives a good reading within ten seconds
     */
    public static TimeServers connect(List<URI> urls, Clock clock, LongSupplier nanoTime) throws IOException {
        return connect(urls, clock, nanoTime, TimeClient.Timing.DEFAULT);
    }

    static TimeServers connect(List<URI> urls, Clock clock, LongSupplier nanoTime, TimeClient.Timing timing)
            throws IOException {
        List<TimeClient> clients = new ArrayList<>();
        try {
            for (URI url : urls) {
                clients.add(new TimeClient(url, nanoTime, timing));
            }
            return new TimeServers(clients, TimeClient.startAll(clients, timing), clock, nanoTime);
        } catch (IOException | RuntimeException e) {
            clients.forEach(TimeClient::close);
            throw e;
        }
    }

    @Override
    public synchronized TimeReading read() {
        TimeReading last = current.read();
        if (current.trouble().isEmpty() && !isLate(last)) {
            return last;
        }
        for (TimeClient standby : clients) {
            Optional<TimeReading> next = standby.newest().filter(reading -> canFollow(last, reading));
            if (!standby.equals(current) && standby.trouble().isEmpty() && next.isPresent()) {
                LOG.warn("The time now comes from {}, in place of {}", standby.url(), current.url());
                current = standby;
                return next.get();
            }
        }
        return last;
    }

    @Override
    public synchronized List<TimeServerState> servers() {
        TimeReading used = read();
        return clients.stream().map(client -> stateOf(client, used)).toList();
    }

    /** Empty while the server in use answers. Otherwise it also says why no other has taken over. */
    @Override
    public synchronized Optional<String> trouble() {
        String all =
                servers().stream().flatMap(server -> server.trouble().stream()).collect(Collectors.joining("; "));
        return current.trouble().map(own -> all.isEmpty() ? own : all);
    }

    @Override
    public void close() {
        clients.forEach(TimeClient::close);
    }

    private TimeServerState stateOf(TimeClient client, TimeReading used) {
        boolean inUse = client.equals(current);
        Optional<TimeReading> reading = client.newest();
        Optional<String> skew = reading.filter(its -> !inUse && !agree(used, its) && !correctsClock(used, its))
                .map(its -> client.describe(
                        "its clock is " + skewMillis(used, its) / 1000 + " s from that of the server in use"));
        return new TimeServerState(
                client.url(), inUse, reading, client.trouble().or(() -> skew));
    }

    // A standby that is a little behind is waited for, so that no epoch has an earlier time than the one before.
    private boolean canFollow(TimeReading last, TimeReading next) {
        if (agree(last, next)) {
            return next.time().unixMillis() > last.time().unixMillis();
        }
        return correctsClock(last, next);
    }

    private boolean correctsClock(TimeReading last, TimeReading next) {
        return isOnOwnClock(next) && !isOnOwnClock(last);
    }

    private boolean isOnOwnClock(TimeReading reading) {
        return Math.abs(reading.unixMillisAt(nanoTime.getAsLong()) - clock.millis()) <= MAX_SKEW_MILLIS;
    }

    private boolean agree(TimeReading one, TimeReading other) {
        return skewMillis(one, other) <= MAX_SKEW_MILLIS;
    }

    private long skewMillis(TimeReading one, TimeReading other) {
        long now = nanoTime.getAsLong();
        return Math.abs(one.unixMillisAt(now) - other.unixMillisAt(now));
    }

    private boolean isLate(TimeReading reading) {
        return reading.ageNanos(nanoTime.getAsLong()) > LATE.toNanos();
    }
}
