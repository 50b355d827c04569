package dev.sporf.internal.servlet.body;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that only its owner may read, and that has no name once it is open. It is made in place, so it gets the
 * directory's group, by which the IMA policy leaves it unmeasured. Not thread-safe.
 */
final class SpillFile implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(SpillFile.class);

    /** The JDK copies each write to native memory. */
    private static final int MAX_WRITE = 64 << 10;

    private final BodyRoom room;
    private final File name;
    private final boolean isUnlinked;
    // Not a channel, which an interrupt of the handler's thread would close.
    private final RandomAccessFile file;
    private long taken;

    SpillFile(BodyRoom room) throws IOException {
        this.room = room;
        this.name = Files.createTempFile(room.directory(), "sporf-", ".body").toFile();
        try {
            this.file = new RandomAccessFile(name, "rw");
        } finally {
            this.isUnlinked = name.delete();
        }
    }

    void write(long position, byte[] bytes, int offset, int length) throws IOException {
        long growth = position + length - taken;
        if (growth > 0) {
            room.takeDisk(growth);
            taken += growth;
        }
        file.seek(position);
        for (int done = 0; done < length; done += MAX_WRITE) {
            file.write(bytes, offset + done, Math.min(MAX_WRITE, length - done));
        }
    }

    void read(long position, byte[] into, int offset, int length) throws IOException {
        file.seek(position);
        file.readFully(into, offset, length);
    }

    @Override
    public void close() {
        room.returnDisk(taken);
        try {
            file.close();
            if (!isUnlinked) {
                Files.delete(name.toPath()); // Windows deletes no file that is open.
            }
        } catch (IOException e) {
            log.warn("Cannot remove a body's temporary file", e);
        }
    }
}
