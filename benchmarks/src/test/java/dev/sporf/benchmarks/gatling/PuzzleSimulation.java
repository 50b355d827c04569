package dev.sporf.benchmarks.gatling;

import dev.sporf.benchmarks.gatling.FloodWorkload.Crowd;
import dev.sporf.benchmarks.gatling.Payments.Identity;
import io.gatling.javaapi.core.Simulation;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Repeats the five tests of the puzzle paper's Table 3. One-time keys stand for its RSA key transport. */
public final class PuzzleSimulation extends Simulation {
    private static final Servers.Keys SMALL_POOL = new Servers.Keys("ghr-dl-1024", 1, 256, 100);
    private static final Servers.Keys POOL = new Servers.Keys("ghr-dl-1024", 1, 1024, 100);
    private static final int CLIENTS = 64;
    private static final int FLOOD = 2048;
    private static final int ROUNDS = 3;

    /** More than a stage can spend, which is a key for each. */
    private static final int SOLVED_AHEAD = 9000;

    private static final Duration LONGEST = Duration.ofMinutes(6);

    private final Servers servers = new Servers();
    private final Payments payments = new Payments(servers.url());
    private final FloodWorkload workload = new FloodWorkload(servers, payments);
    private final List<Tally> tallies = new ArrayList<>();

    /** A row of the table, which may be measured several times. */
    private record Row(String name, Crowd crowd, List<Tally> rounds) {
        Row(String name, Crowd crowd) {
            this(name, crowd, new ArrayList<>());
        }

        String text() {
            return format("| %s | %,.0f | %.1f | | |", name, median(Tally::perSecond), median(Tally::cpuMicros));
        }

        private double median(ToDoubleFunction<Tally> figure) {
            return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
        }
    }

    public PuzzleSimulation() throws IOException, GeneralSecurityException {
        restart(SMALL_POOL, "always");
        garbage();
        restart(POOL, "auto");
        mixed("warm-up", Identity.NONE, FLOOD);
        mixed("warm-up", Identity.RSA, FLOOD);
        for (Identity identity : Identity.values()) {
            mixed("5: guarded, " + identity, identity, FLOOD);
        }
        restart(SMALL_POOL, "off");
        measure(
                "1: no puzzle, none",
                new Crowd(CLIENTS, Payments.ROUTE, Identity.NONE, null, PuzzleSimulation::isServed));
        measure(
                "1: no puzzle, RSA",
                new Crowd(CLIENTS, Payments.ROUTE, Identity.RSA, null, PuzzleSimulation::isServed));
        mixed("5: no flood", Identity.NONE, 0);
        mixed("5: unguarded", Identity.NONE, FLOOD);
        // With no share reserved, every client that has paid waits for a key in the same queue.
        restart(SMALL_POOL, "always --sporf.puzzles.reserved=0");
        legitimate();
        setUp(workload.inTurn()).protocols(Workload.protocol()).maxDuration(LONGEST);
    }

    @Override
    public void after() {
        servers.close();
        long unexpected = tallies.stream().mapToLong(Tally::unexpected).sum();
        if (unexpected > 0) {
            throw new RunFailure(unexpected + " answers did not have the status that their stage is to measure");
        }
    }

    /** These are the cheapest requests, so they warm up first, and then take turns. */
    private void garbage() {
        List<Row> garbage = new ArrayList<>();
        garbage.add(
                new Row("unsigned", new Crowd(CLIENTS, "/unsigned", Identity.NONE, null, PuzzleSimulation::isServed)));
        for (Identity identity : Identity.values()) {
            garbage.add(new Row("4: wrong X, " + identity, refused(identity, payments.wrong(identity), 403)));
        }
        garbage.add(new Row("4: forged challenge", refused(Identity.NONE, payments.forged(Identity.NONE), 429)));
        garbage.add(new Row("4: no solution", refused(Identity.NONE, null, 429)));
        for (Row row : garbage) {
            workload.add(new Tally(Duration.ZERO, Duration.ofSeconds(row.equals(garbage.get(0)) ? 8 : 2)), row.crowd());
        }
        for (int round = 0; round < ROUNDS; round++) {
            garbage.forEach(row -> row.rounds().add(workload.add(tally(200, 1000), row.crowd())));
        }
        report(() -> "| Test | Answers/s | Server CPU, microseconds each | Honest served/s | Honest served |");
        garbage.forEach(row -> report(row::text));
    }

    private void legitimate() {
        measure("1: no puzzle, FVDS", solved(Identity.FVDS, 0));
        measure("2: hash:12, none", solved(Identity.NONE, Payments.BITS));
        measure("2: hash:12, RSA", solved(Identity.RSA, Payments.BITS));
        measure("3: fvds:12", solved(Identity.FVDS, Payments.BITS));
    }

    /** The flood forges its challenges: of all garbage that costs most, and gets what keys are free. */
    private void mixed(String name, Identity identity, int flood) {
        String forged = payments.forged(identity);
        IntPredicate anyAnswer = status -> status == 200 || status == 429 || status == 503;
        Crowd crowd = new Crowd(flood, Payments.ROUTE, identity, () -> forged, anyAnswer);
        Tally tally =
                workload.add(flood == 0 ? tally(1000, 2000) : tally(3000, 5000), crowd, FloodWorkload.HONEST_CLIENTS);
        report(() -> format(
                "| %s | %,.0f | | %.0f | %s |", name, tally.perSecond(), tally.honestPerSecond(), tally.honestShare()));
    }

    private void measure(String name, Crowd crowd) {
        report(new Row(name, crowd, List.of(workload.add(tally(700, 2000), crowd)))::text);
    }

    private Crowd solved(Identity identity, int bits) {
        Queue<String> solutions = new ConcurrentLinkedQueue<>();
        workload.between(() -> solutions.addAll(payments.solveAhead(identity, bits, SOLVED_AHEAD)));
        return new Crowd(CLIENTS, Payments.ROUTE, identity, solutions::remove, PuzzleSimulation::isServed);
    }

    private static Crowd refused(Identity identity, @Nullable String solution, int expected) {
        return new Crowd(
                CLIENTS,
                Payments.ROUTE,
                identity,
                solution == null ? null : () -> solution,
                status -> status == expected);
    }

    private void restart(Servers.Keys keys, String mode) {
        workload.between(() -> servers.start(keys, payments.serverOptions() + " --sporf.puzzles.mode=" + mode));
    }

    /** As soon as it is measured, so that a run that is cut short loses little. */
    private void report(Supplier<String> row) {
        workload.between(() -> System.out.println(row.get()));
    }

    private Tally tally(long leadMillis, long millis) {
        Tally tally = new Tally(Duration.ofMillis(leadMillis), Duration.ofMillis(millis));
        tallies.add(tally);
        return tally;
    }

    private static boolean isServed(int status) {
        return status == 200;
    }

    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
