package dev.sporf.benchmarks.load;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** Drives many connections from one thread. */
final class LoadGenerator implements AutoCloseable {
    static final double FLAT_OUT = Double.POSITIVE_INFINITY;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ServerProcess server;
    private final Selector selector = Selector.open();
    private final List<Connection> connections = new ArrayList<>();
    private final Deque<Connection> idle = new ArrayDeque<>();
    private LongStream.Builder latencies = LongStream.builder();

    LoadGenerator(ServerProcess server, int clients) throws IOException {
        this.server = server;
        for (int i = 0; i < clients; i++) {
            Connection connection = new Connection(server.address());
            connection.channel().register(selector, SelectionKey.OP_READ, connection);
            connections.add(connection);
        }
        idle.addAll(connections);
    }

    /** Sends at most {@code rate} requests a second, and then waits for every answer and every seal. */
    Slice run(Mode mode, Duration duration, double rate) throws IOException {
        latencies = LongStream.builder();
        Duration cpuBefore = server.cpuTime();
        long start = System.nanoTime();
        long sent = 0;
        for (long elapsed = 0; elapsed < duration.toNanos(); elapsed = System.nanoTime() - start) {
            for (; !idle.isEmpty() && sent < elapsed / 1e9 * rate; sent++) {
                idle.removeFirst().send(mode);
            }
            // A paced run cannot sleep: the selector's clock is too coarse for it.
            receive(idle.isEmpty());
        }
        drain();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        Duration cpu = server.cpuTime().minus(cpuBefore);
        long[] sorted = latencies.build().sorted().toArray();
        return new Slice(
                sorted.length, elapsed, cpu, sorted[sorted.length / 2] / 1e3, sorted[sorted.length * 99 / 100] / 1e3);
    }

    @Override
    public void close() throws IOException {
        for (Connection connection : connections) {
            connection.close();
        }
        selector.close();
    }

    private void drain() throws IOException {
        awaitAll();
        for (Connection connection : connections) {
            if (connection.owesSeal()) {
                idle.remove(connection);
                connection.sendSealRequest();
            }
        }
        awaitAll();
    }

    private void awaitAll() throws IOException {
        while (idle.size() < connections.size()) {
            receive(true);
        }
    }

    private void receive(boolean wait) throws IOException {
        if (!wait) {
            selector.selectNow();
            Thread.yield();
        } else if (selector.select(PATIENCE.toMillis()) == 0) {
            throw new IOException("The server stopped answering");
        }
        for (SelectionKey key : selector.selectedKeys()) {
            Connection connection = (Connection) key.attachment();
            if (connection.receive()) {
                if (!connection.isSealing()) {
                    latencies.add(System.nanoTime() - connection.sentAt());
                }
                idle.addLast(connection);
            }
        }
        selector.selectedKeys().clear();
    }
}
