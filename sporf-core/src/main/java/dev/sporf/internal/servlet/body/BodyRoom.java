package dev.sporf.internal.servlet.body;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What all held bodies together may take: a share of the heap, and then a share of a directory's free space. */
final class BodyRoom {
    /** One for the process, as the heap is. */
    static final BodyRoom SHARED =
            of(Runtime.getRuntime().maxMemory() / 8, Path.of(System.getProperty("java.io.tmpdir")));

    private final long maxMemory;
    private final Path directory;
    private final LongSupplier freeSpace;
    private final AtomicLong memory = new AtomicLong();
    private final AtomicLong disk = new AtomicLong();

    BodyRoom(long maxMemory, Path directory, LongSupplier freeSpace) {
        this.maxMemory = maxMemory;
        this.directory = directory;
        this.freeSpace = freeSpace;
    }

    static BodyRoom of(long maxMemory, Path directory) {
        return new BodyRoom(maxMemory, directory, directory.toFile()::getUsableSpace);
    }

    Path directory() {
        return directory;
    }

    boolean takeMemory(long bytes) {
        return take(memory, bytes, maxMemory);
    }

    void returnMemory(long bytes) {
        memory.addAndGet(-bytes);
    }

    /** Bodies take no more than they leave, since logs and databases may need the same disk. */
    void takeDisk(long bytes) throws IOException {
        if (!take(disk, bytes, freeSpace.getAsLong() - bytes)) {
            throw new IOException("Held bodies would take over half of the free space in " + directory);
        }
    }

    void returnDisk(long bytes) {
        disk.addAndGet(-bytes);
    }

    private static boolean take(AtomicLong taken, long bytes, long limit) {
        return taken.getAndUpdate(now -> now + bytes <= limit ? now + bytes : now) + bytes <= limit;
    }
}
