package dev.sporf.verifier.internal.download;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.verifier.internal.file.PartFile;
import java.io.IOException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Fills a part file from several mirrors at once. */
public final class Transfer {
    private static final int MAX_CONNECTIONS = 8;
    private static final int CONNECTIONS_PER_MIRROR = 2;
    private static final long REPORT_EVERY_MILLIS = 100;

    private final Mirrors mirrors;
    private final Blocks blocks;
    private final PartFile part;
    private final Schedule schedule;

    public Transfer(Mirrors mirrors, Blocks blocks, PartFile part) {
        this.mirrors = mirrors;
        this.blocks = blocks;
        this.part = part;
        this.schedule = new Schedule(blocks, MirrorReader.MAX_REQUEST_BYTES / blocks.blockSize());
    }

    /**
     * Gives the file its final name once every block has verified.
     *
     * @param progress is told the verified bytes now and then, on this thread
     * @return false if the mirrors could not supply every block
     */
    public boolean run(LongConsumer progress) throws IOException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(MAX_CONNECTIONS, Threads.named("sporf-download"));
        try {
            CompletionService<Mirror> connections = new ExecutorCompletionService<>(threads);
            for (int open = connect(connections); open > 0 && !schedule.isComplete(); ) {
                Future<Mirror> ended = connections.poll(REPORT_EVERY_MILLIS, TimeUnit.MILLISECONDS);
                if (ended != null) {
                    rethrowFailure(ended);
                    open--;
                }
                progress.accept(schedule.doneBytes());
            }
            boolean complete = schedule.isComplete();
            if (complete) {
                part.finish(); // First, since interrupting a thread that reads the file would close it.
            }
            progress.accept(schedule.doneBytes());
            return complete;
        } finally {
            threads.shutdownNow();
        }
    }

    /** Every mirror gets a connection before any gets a second. Those past the limit start when others end. */
    private int connect(CompletionService<Mirror> connections) {
        for (int round = 0; round < CONNECTIONS_PER_MIRROR; round++) {
            for (Mirror mirror : mirrors.all()) {
                Future<Mirror> unused = connections.submit(() -> {
                    new MirrorReader(mirrors, blocks, schedule, part).drain(mirror);
                    return mirror;
                });
            }
        }
        return CONNECTIONS_PER_MIRROR * mirrors.all().size();
    }

    private static void rethrowFailure(Future<Mirror> connection) throws IOException, InterruptedException {
        try {
            connection.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException disk) {
                throw disk;
            } else if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException(e);
        }
    }
}
