package dev.sporf.benchmarks.load;

import dev.sporf.internal.protocol.wire.JsonValue;
import java.time.Duration;

/** What the server holds under sustained load, well past the retention, and what it costs when nothing is signed. */
public final class Footprint {
    private static final int STEPS = Integer.getInteger("steps", 10);
    private static final double RATE = Integer.getInteger("rate", 10_000);
    private static final Duration STEP = Duration.ofSeconds(15);
    private static final Duration IDLE = Duration.ofSeconds(20);

    private Footprint() {}

    public static void main(String[] args) throws Exception {
        try (ServerProcess server = ServerProcess.start()) {
            printIdleCpu(server);
            try (LoadGenerator load = new LoadGenerator(server, 32)) {
                printMemory(server, load);
            }
        }
    }

    private static void printIdleCpu(ServerProcess server) throws InterruptedException {
        Thread.sleep(IDLE.toMillis() / 2); // The compiler is still busy with start-up.
        Duration before = server.cpuTime();
        Thread.sleep(IDLE.toMillis());
        double share = (double) server.cpuTime().minus(before).toNanos() / IDLE.toNanos();
        System.out.printf("%nIdle, the whole server uses %.2f%% of a core.%n", 100 * share);
    }

    private static void printMemory(ServerProcess server, LoadGenerator load) throws Exception {
        load.run(Mode.SIGNED, STEP.dividedBy(3), RATE); // So that threads and buffers are not counted as responses.
        JsonValue first = server.footprint();
        System.out.printf(
                "%n| Seconds | Retained responses | Live heap, MB | Resident, MB | Bytes an added response |%n");
        for (int step = 1; step <= STEPS; step++) {
            load.run(Mode.SIGNED, STEP, RATE);
            JsonValue now = server.footprint();
            System.out.printf(
                    "| %d | %,d | %.1f | %.0f | %.1f |%n",
                    step * STEP.toSeconds(),
                    now.get("retainedLeaves").number(),
                    now.get("heapBytes").number() / 1e6,
                    server.residentBytes() / 1e6,
                    growth(first, now, "heapBytes") / growth(first, now, "retainedLeaves"));
        }
    }

    private static double growth(JsonValue first, JsonValue now, String figure) {
        return (double) (now.get(figure).number() - first.get(figure).number());
    }
}
