package dev.sporf.benchmarks.load;

import static java.util.Objects.requireNonNull;

import dev.sporf.KeyIsolation;
import dev.sporf.benchmarks.server.IsolationServers;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The three kinds of key isolation and their references, in interleaved slices. CPU always includes the daemon's. */
public final class Isolation {
    private static final int CLIENTS = Integer.getInteger("clients", 128);
    private static final int ROUNDS = Integer.getInteger("rounds", 19);
    private static final int MOST_WARM_UP_ROUNDS = 15;
    private static final long QUIET_COMPILER_MILLIS = 100;
    private static final Duration SLICE = Duration.ofMillis(500);

    /** A process's CPU time comes in steps of 10 ms, which few requests share under a light load. */
    private static final Duration LIGHT_SLICE = Duration.ofMillis(1250);

    private enum Row {
        UNSIGNED("Unsigned", KeyIsolation.NONE, Mode.UNSIGNED),
        HASH_ONLY("A filter that only hashes", KeyIsolation.NONE, Mode.HASH_ONLY),
        CORRETTO("Corretto P-256 filter", KeyIsolation.NONE, Mode.CORRETTO_P256),
        NONE("`none`", KeyIsolation.NONE, Mode.SIGNED),
        MEMORY("`memory`", KeyIsolation.MEMORY, Mode.SIGNED),
        PROCESS("`process`", KeyIsolation.PROCESS, Mode.SIGNED),
        MEMORY_SEALED("`memory`, sealed 20 at a time", KeyIsolation.MEMORY, Mode.SEALED),
        PROCESS_SEALED("`process`, sealed 20 at a time", KeyIsolation.PROCESS, Mode.SEALED);

        final String label;
        final KeyIsolation isolation;
        final Mode mode;

        Row(String label, KeyIsolation isolation, Mode mode) {
            this.label = label;
            this.isolation = isolation;
            this.mode = mode;
        }
    }

    private record Target(LoadGenerator load, SporfClient verifier, URI signed) {}

    private final ServerProcess server;
    private final Map<KeyIsolation, Target> targets = new EnumMap<>(KeyIsolation.class);
    private final Random order = new Random(1);

    private Isolation(ServerProcess server, DaemonProcess daemon, Map<KeyIsolation, Integer> ports) throws Exception {
        this.server = server;
        for (Map.Entry<KeyIsolation, Integer> port : ports.entrySet()) {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port.getValue());
            URI url = URI.create("http://127.0.0.1:" + port.getValue());
            LoadGenerator load =
                    new LoadGenerator(address, () -> server.cpuTime().plus(daemon.cpuTime()), CLIENTS);
            SporfClient verifier = SporfClient.of(Policy.trustOnFirstUse(url));
            targets.put(port.getKey(), new Target(load, verifier, url.resolve(Mode.SIGNED.route())));
        }
    }

    public static void main(String[] args) throws Exception {
        int memory = ServerProcess.freePort();
        int process = ServerProcess.freePort();
        try (DaemonProcess daemon = DaemonProcess.start();
                ServerProcess server = ServerProcess.start(
                        IsolationServers.class,
                        "-Dport.memory=" + memory,
                        "-Dport.process=" + process,
                        "-Dsporf.daemon.socket=" + daemon.socket(),
                        "-Dsporf.daemon.user=" + DaemonProcess.USER)) {
            int none = server.address().getPort();
            new Isolation(
                            server,
                            daemon,
                            Map.of(KeyIsolation.NONE, none, KeyIsolation.MEMORY, memory, KeyIsolation.PROCESS, process))
                    .run();
        }
    }

    private void run() throws Exception {
        try {
            warmUp();
            Map<Row, List<Slice>> full = interleave(List.of(Row.values()), ROUNDS, SLICE, LoadGenerator.FLAT_OUT);
            print(full, CLIENTS + " clients");
            printQuartiles("`memory` over `none`, us", added(full, Row.NONE, Row.MEMORY));
            printDaemonsCost(full);

            // Here few requests share a write or a wake-up.
            double rate = median(full, Row.UNSIGNED, Slice::perSecond) / 10;
            List<Row> rows = List.of(Row.HASH_ONLY, Row.CORRETTO, Row.MEMORY, Row.PROCESS);
            Map<Row, List<Slice>> light = interleave(rows, Math.max(1, (ROUNDS + 1) / 4), LIGHT_SLICE, rate);
            print(light, String.format("At %,.0f requests/s", rate));
            printDaemonsCost(light);
        } finally {
            for (Target target : targets.values()) {
                target.load().close();
            }
        }
    }

    /** Until the server's compiler has had a quiet round. */
    private void warmUp() throws Exception {
        for (int round = 0; round < MOST_WARM_UP_ROUNDS; round++) {
            long before = server.compilerMillis();
            interleave(List.of(Row.values()), 1, SLICE, LoadGenerator.FLAT_OUT);
            if (server.compilerMillis() - before < QUIET_COMPILER_MILLIS) {
                return;
            }
        }
        System.out.println("The server's compiler is still busy, so these figures are not of a steady state.");
    }

    private Map<Row, List<Slice>> interleave(List<Row> rows, int rounds, Duration length, double rate)
            throws Exception {
        Map<Row, List<Slice>> slices = new EnumMap<>(Row.class);
        List<Row> shuffled = new ArrayList<>(rows);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(shuffled, order);
            for (Row row : shuffled) {
                Slice slice = requireNonNull(targets.get(row.isolation)).load().run(row.mode, length, rate);
                slices.computeIfAbsent(row, unused -> new ArrayList<>()).add(slice);
            }
            // A fast server that signs wrongly is no result.
            for (Target target : targets.values()) {
                target.verifier()
                        .send(HttpRequest.newBuilder(target.signed()).build())
                        .awaitSeal();
            }
        }
        return slices;
    }

    private static void print(Map<Row, List<Slice>> slices, String heading) {
        System.out.printf("%n| %s | CPU, us | Quartiles | Responses/s | p50, ms | p99, ms |%n", heading);
        for (Row row : slices.keySet()) {
            System.out.printf(
                    "| %s | %.1f | %.1f to %.1f | %,.0f | %.2f | %.2f |%n",
                    row.label,
                    median(slices, row, Slice::cpuMicros),
                    Results.quantile(byRound(slices, row, Slice::cpuMicros), 0.25),
                    Results.quantile(byRound(slices, row, Slice::cpuMicros), 0.75),
                    median(slices, row, Slice::perSecond),
                    median(slices, row, Slice::p50Micros) / 1e3,
                    median(slices, row, Slice::p99Micros) / 1e3);
        }
    }

    /** Compares within each round first. */
    private static void printDaemonsCost(Map<Row, List<Slice>> slices) {
        double[] daemon = added(slices, Row.MEMORY, Row.PROCESS);
        double[] signature = added(slices, Row.HASH_ONLY, Row.CORRETTO);
        double[] ratio = new double[daemon.length];
        Arrays.setAll(ratio, round -> daemon[round] / signature[round]);
        printQuartiles("`process` over `memory`, us", daemon);
        printQuartiles("A Corretto P-256 signature over hashing alone, us", signature);
        printQuartiles("What `process` adds, in such signatures", ratio);
    }

    private static void printQuartiles(String label, double[] rounds) {
        System.out.printf(
                "%s: %.2f (quartiles %.2f to %.2f)%n",
                label, Results.quantile(rounds, 0.5), Results.quantile(rounds, 0.25), Results.quantile(rounds, 0.75));
    }

    private static double[] added(Map<Row, List<Slice>> slices, Row base, Row other) {
        double[] before = byRound(slices, base, Slice::cpuMicros);
        double[] after = byRound(slices, other, Slice::cpuMicros);
        return IntStream.range(0, before.length)
                .mapToDouble(round -> after[round] - before[round])
                .toArray();
    }

    private static double median(Map<Row, List<Slice>> slices, Row row, ToDoubleFunction<Slice> figure) {
        return Results.quantile(byRound(slices, row, figure), 0.5);
    }

    private static double[] byRound(Map<Row, List<Slice>> slices, Row row, ToDoubleFunction<Slice> figure) {
        return requireNonNull(slices.get(row)).stream().mapToDouble(figure).toArray();
    }
}
