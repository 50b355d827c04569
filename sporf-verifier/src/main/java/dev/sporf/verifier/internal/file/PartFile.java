package dev.sporf.verifier.internal.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sporf.internal.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Where a download grows, beside its target, until it is whole. It outlives a failure, and has one writer at a time. */
public final class PartFile implements AutoCloseable {
    // The operating system's locks belong to a process, and do not keep its threads apart.
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    private final Path target;
    private final Path path;
    private final FileChannel channel;
    private final long earlierLength;
    private boolean finished;

    private PartFile(Path target, Path path, FileChannel channel, long size) throws IOException {
        this.target = target;
        this.path = path;
        this.channel = channel;
        // If the name has gone, whoever held the lock has just made this the target.
        if (channel.tryLock() == null || !Files.exists(path)) {
            throw busy(path);
        }
        AtomicFile.copyAccess(target, path);
        this.earlierLength = channel.truncate(size).size();
    }

    public static PartFile open(Path file, long size) throws IOException {
        AtomicFile.checkWritable(file);
        if (AtomicFile.isDevice(file)) {
            throw new FileSystemException(file.toString(), null, "it is not a regular file");
        }
        Path target = AtomicFile.resolve(file);
        Path path = target.resolveSibling(".").toRealPath().resolve(target.getFileName() + ".sporf-part");
        if (!IN_USE.add(path)) {
            throw busy(path);
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(path, CREATE, READ, WRITE, NOFOLLOW_LINKS);
            return new PartFile(target, path, channel, size);
        } catch (IOException | RuntimeException e) {
            try (FileChannel opened = channel) {
                throw e;
            } finally {
                IN_USE.remove(path);
            }
        }
    }

    /** Reads what an earlier download left, which may be anything. Returns false if that ended sooner. */
    public boolean readEarlier(long offset, int length, byte[] buffer) throws IOException {
        ByteBuffer into = ByteBuffer.wrap(buffer, 0, length);
        boolean present = offset + length <= earlierLength;
        while (present && into.hasRemaining()) {
            present = channel.read(into, offset + into.position()) >= 0;
        }
        return present;
    }

    public void write(long offset, ByteBuffer bytes) throws IOException {
        for (long at = offset; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    /** Gives the content its final name. */
    public void finish() throws IOException {
        channel.force(true);
        AtomicFile.rename(path, target);
        finished = true;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (!finished && channel.isOpen() && Files.size(path) == 0) {
                Files.delete(path);
            }
        } finally {
            IN_USE.remove(path);
        }
    }

    private static IOException busy(Path path) {
        return new FileSystemException(path.toString(), null, "another download is writing to it");
    }
}
