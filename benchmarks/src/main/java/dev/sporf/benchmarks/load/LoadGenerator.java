package dev.sporf.benchmarks.load;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Drives many connections from one thread, or from two when it keeps a pace. It never spins. */
final class LoadGenerator implements AutoCloseable {
    static final double FLAT_OUT = Double.POSITIVE_INFINITY;

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long POLL_MILLIS = 10;

    private final Supplier<Duration> cpuTime;
    private final Selector selector = Selector.open();
    private final List<Connection> connections = new ArrayList<>();
    private final BlockingQueue<Connection> idle = new LinkedBlockingQueue<>();
    private final ExecutorService pacer = Executors.newSingleThreadExecutor();
    private LongStream.Builder latencies = LongStream.builder();

    LoadGenerator(ServerProcess server, int clients) throws IOException {
        this(server.address(), server::cpuTime, clients);
    }

    LoadGenerator(InetSocketAddress address, Supplier<Duration> cpuTime, int clients) throws IOException {
        this.cpuTime = cpuTime;
        for (int i = 0; i < clients; i++) {
            Connection connection = new Connection(address);
            connection.channel().register(selector, SelectionKey.OP_READ, connection);
            connections.add(connection);
        }
        idle.addAll(connections);
    }

    /** Sends at most {@code rate} requests a second, and then waits for every answer. */
    Slice run(Traffic traffic, Duration duration, double rate) throws Exception {
        latencies = LongStream.builder();
        Duration cpuBefore = cpuTime.get();
        long start = System.nanoTime();
        long end = start + duration.toNanos();
        if (Double.isInfinite(rate)) {
            sendFlatOut(traffic, end);
        } else {
            sendAtPace(traffic, end, rate);
        }
        drain();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        Duration cpu = cpuTime.get().minus(cpuBefore);
        long[] sorted = latencies.build().sorted().toArray();
        return new Slice(
                sorted.length, elapsed, cpu, sorted[sorted.length / 2] / 1e3, sorted[sorted.length * 99 / 100] / 1e3);
    }

    @Override
    public void close() throws IOException {
        pacer.shutdownNow();
        for (Connection connection : connections) {
            connection.close();
        }
        selector.close();
    }

    private void sendFlatOut(Traffic traffic, long end) throws IOException {
        while (System.nanoTime() - end < 0) {
            for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
                connection.send(traffic);
            }
            receive();
        }
    }

    private void sendAtPace(Traffic traffic, long end, double rate) throws Exception {
        long interval = Math.round(1e9 / rate);
        Future<?> sending = pacer.submit(() -> {
            for (long due = System.nanoTime(); System.nanoTime() - end < 0; due += interval) {
                LockSupport.parkNanos(due - System.nanoTime());
                Connection connection = idle.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (connection != null) {
                    connection.send(traffic);
                }
            }
            return null;
        });
        while (!sending.isDone()) {
            receive();
        }
        sending.get();
    }

    private void drain() throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (idle.size() < connections.size()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("The server stopped answering");
            }
            receive();
        }
    }

    private void receive() throws IOException {
        selector.select(POLL_MILLIS);
        for (SelectionKey key : selector.selectedKeys()) {
            Connection connection = (Connection) key.attachment();
            long sentAt = connection.sentAt(); // Read first: it also shows this thread what the pacer wrote.
            if (connection.receive()) {
                if (!connection.isSealing()) {
                    latencies.add(System.nanoTime() - sentAt);
                }
                idle.add(connection);
            }
        }
        selector.selectedKeys().clear();
    }
}
