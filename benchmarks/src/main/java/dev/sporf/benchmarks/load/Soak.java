package dev.sporf.benchmarks.load;

import dev.sporf.internal.protocol.wire.JsonValue;
import java.time.Duration;

/** What the server holds, minute by minute, under a steady load of which every response is sealed. */
public final class Soak {
    private static final int MINUTES = Integer.getInteger("minutes", 10);
    private static final double RATE = Integer.getInteger("rate", 1_000);

    // The heap is fixed and touched at the start, so whatever else is resident is native memory.
    private static final int HEAP_MIB = 256;

    private Soak() {}

    public static void main(String[] args) throws Exception {
        try (ServerProcess server = ServerProcess.start("-Xms" + HEAP_MIB + "m", "-Xmx" + HEAP_MIB + "m");
                LoadGenerator load = new LoadGenerator(server, 32)) {
            System.out.printf(
                    "%n| Minute | Responses | Retained | Live heap, MB | Native, MB | Threads | Open files |%n");
            for (int minute = 1; minute <= MINUTES; minute++) {
                printRow(minute, load.run(Mode.SEALED, Duration.ofMinutes(1), RATE), server);
            }
        }
    }

    private static void printRow(int minute, Slice slice, ServerProcess server) throws Exception {
        JsonValue footprint = server.footprint();
        System.out.printf(
                "| %d | %,d | %,d | %.1f | %.1f | %d | %d |%n",
                minute,
                slice.responses(),
                footprint.get("retainedLeaves").number(),
                footprint.get("heapBytes").number() / 1e6,
                (server.residentBytes() - ((long) HEAP_MIB << 20)) / 1e6,
                server.threads(),
                server.openFiles());
    }
}
