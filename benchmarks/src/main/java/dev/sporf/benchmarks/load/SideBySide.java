package dev.sporf.benchmarks.load;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * One application, unsigned, with Sporf and with one-shot signers, in interleaved slices after a warm-up. A round sums
 * several slices of each, since one is too short for the clock of CPU time and for the collector to even out.
 */
public final class SideBySide {
    private static final int CLIENTS = Integer.getInteger("clients", 128);
    private static final int ROUNDS = Integer.getInteger("rounds", 9);
    private static final int SLICES_A_ROUND = Integer.getInteger("slices", 6);
    private static final int MOST_WARM_UP_ROUNDS = 45;
    private static final long QUIET_COMPILER_MILLIS = 100;
    private static final Duration SLICE = Duration.ofMillis(500);
    private static final Path PLOT = Path.of("benchmarks/target/performance.svg");

    private final ServerProcess server;
    private final LoadGenerator load;
    private final SporfClient verifier;
    private final Random order = new Random(1);

    private SideBySide(ServerProcess server, LoadGenerator load) throws VerificationException {
        this.server = server;
        this.load = load;
        this.verifier = SporfClient.of(Policy.trustOnFirstUse(server.url("")));
    }

    public static void main(String[] args) throws Exception {
        try (ServerProcess server = ServerProcess.start();
                LoadGenerator load = new LoadGenerator(server, CLIENTS)) {
            new SideBySide(server, load).run();
        }
    }

    private void run() throws Exception {
        List<Mode> all = List.of(Mode.values());
        warmUp(all);
        Results full = interleave(all, ROUNDS, SLICES_A_ROUND, LoadGenerator.FLAT_OUT);
        System.out.printf(
                "%n%s; JDK %s. %d rounds of %d slices of %d ms. Medians, with the quartiles in brackets.%n",
                Processor.describe(), Runtime.version(), ROUNDS, SLICES_A_ROUND, SLICE.toMillis());
        printFullLoad(full);
        Files.writeString(PLOT, Plot.of(full));

        double half = full.median(Mode.UNSIGNED, Slice::perSecond) / 2;
        List<Mode> paced = List.of(Mode.UNSIGNED, Mode.SIGNED, Mode.CORRETTO_ED25519);
        printHalfLoad(interleave(paced, ROUNDS, 1, half), paced, half);

        JsonValue state = server.footprint();
        System.out.printf(
                "%nOne-time keys: %s; %,d spent at full load, %,d made in line. The plot is %s.%n",
                state.get("engine").text(),
                full.responses(Mode.SIGNED) + full.responses(Mode.SEALED),
                state.get("keysMadeInLine").number(),
                PLOT);
    }

    /** Until the server's compiler has had a quiet round. */
    private void warmUp(List<Mode> modes) throws Exception {
        for (int round = 0; round < MOST_WARM_UP_ROUNDS; round++) {
            long before = server.compilerMillis();
            interleave(modes, 1, 1, LoadGenerator.FLAT_OUT);
            if (server.compilerMillis() - before < QUIET_COMPILER_MILLIS) {
                return;
            }
        }
        System.out.println("The server's compiler is still busy, so these figures are not of a steady state.");
    }

    private Results interleave(List<Mode> modes, int rounds, int slices, double rate) throws Exception {
        Results results = new Results();
        List<Mode> shuffled = new ArrayList<>(modes);
        for (int round = 0; round < rounds; round++) {
            Map<Mode, Slice> sums = new EnumMap<>(Mode.class);
            for (int slice = 0; slice < slices; slice++) {
                Collections.shuffle(shuffled, order);
                for (Mode mode : shuffled) {
                    sums.merge(mode, load.run(mode, SLICE, rate), Slice::plus);
                }
            }
            sums.forEach(results::add);
            // A fast server that signs wrongly is no result.
            verifier.send(HttpRequest.newBuilder(server.url(Mode.SIGNED.route()))
                            .build())
                    .awaitSeal();
        }
        return results;
    }

    private static void printFullLoad(Results results) {
        System.out.printf(
                "%n| %d clients | Server CPU, us | Unsigned / this | Hash-only / this | Responses/s | p50, ms | p99, ms |%n",
                CLIENTS);
        for (Mode mode : Mode.values()) {
            System.out.printf(
                    "| %s | %s | %s | %s | %,.0f | %.1f | %.1f |%n",
                    mode.label(),
                    quartiles("%.1f", at -> results.quantile(mode, Slice::cpuMicros, at)),
                    quartiles("%.3f", at -> results.cpuRatio(Mode.UNSIGNED, mode, at)),
                    quartiles("%.3f", at -> results.cpuRatio(Mode.HASH_ONLY, mode, at)),
                    results.median(mode, Slice::perSecond),
                    results.median(mode, Slice::p50Micros) / 1e3,
                    results.median(mode, Slice::p99Micros) / 1e3);
        }
    }

    private static String quartiles(String format, DoubleUnaryOperator quantile) {
        return "%s (%s to %s)"
                .formatted(DoubleStream.of(0.5, 0.25, 0.75)
                        .map(quantile)
                        .mapToObj(format::formatted)
                        .toArray());
    }

    private static void printHalfLoad(Results results, List<Mode> modes, double rate) {
        System.out.printf("%n| %,.0f requests/s | p50, us | Added, us | p99, us |%n", rate);
        for (Mode mode : modes) {
            System.out.printf(
                    "| %s | %.0f | %.0f | %.0f |%n",
                    mode.label(),
                    results.median(mode, Slice::p50Micros),
                    results.addedP50Micros(mode),
                    results.median(mode, Slice::p99Micros));
        }
    }
}
