package dev.sporf.verifier.internal.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sporf.internal.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one thread of one process at a time read, change and replace a file. The lock is the operating system's, on a
 * file beside it, so a process that dies holds nothing.
 */
public final class EditLock implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofMillis(10);

    // The operating system's locks belong to a process, and do not keep its threads apart.
    private static final ReentrantLock IN_PROCESS = new ReentrantLock();

    private final Path path;
    private final FileChannel channel;

    private EditLock(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    public static EditLock acquire(Path file) throws IOException {
        Path target = AtomicFile.resolve(file);
        Path path = target.resolveSibling("." + target.getFileName() + ".lock");
        IN_PROCESS.lock();
        try {
            return waitFor(path);
        } catch (IOException | RuntimeException e) {
            IN_PROCESS.unlock();
            throw e;
        }
    }

    private static EditLock waitFor(Path path) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            FileChannel channel = FileChannel.open(path, CREATE, WRITE);
            boolean held = false;
            try {
                held = channel.tryLock() != null && channel.size() == 0;
            } finally {
                if (!held) {
                    channel.close();
                }
            }
            if (held) {
                return new EditLock(path, channel);
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw new IOException("another process has held " + path + " for " + PATIENCE.toSeconds() + " s");
    }

    /** Leaves no file behind. A byte in the deleted file tells whoever had already opened it to start again. */
    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
            channel.write(ByteBuffer.allocate(1));
        } finally {
            IN_PROCESS.unlock();
        }
    }
}
