package dev.sporf.internal.servlet.body;

import dev.sporf.internal.servlet.container.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bytes of a request or a response, which are written once and then read. They are in memory while the {@link
 * BodyRoom} allows, and otherwise all but the newest are in a file. Any thread may close it.
 */
public sealed class Spool implements AutoCloseable permits HeldBody {
    /** A container's own buffers are as large, so this much is not counted, and never needs the disk. */
    static final int UNCOUNTED = 16 << 10;

    private static final Logger log = LoggerFactory.getLogger(Spool.class);
    private static final int MAX_IN_MEMORY = 1 << 30;
    private static final byte[] EMPTY = new byte[0];

    /** The bytes fit neither in memory nor on the disk. The message may be shown to a client; the log has the cause. */
    public static final class NoRoomException extends IOException {
        private static final long serialVersionUID = 1L;

        NoRoomException(IOException cause) {
            super("the server has no room for its body, in memory or in java.io.tmpdir", cause);
        }
    }

    private final BodyRoom room;
    private @Nullable SpillFile file;
    private long inFile;
    private byte[] memory;
    private long counted;
    private long size;
    private boolean closed;

    Spool(BodyRoom room) {
        this(room, EMPTY);
    }

    /** Starts with bytes that are on the heap anyway. */
    Spool(BodyRoom room, byte[] bytes) {
        this.room = room;
        this.memory = bytes;
        this.size = bytes.length;
    }

    synchronized long size() {
        return size;
    }

    /** Takes all of the bytes, or throws and keeps what it had. */
    public synchronized void append(byte[] bytes, int offset, int length) throws IOException {
        if (closed) {
            throw ended();
        }
        if (length <= memory.length - inMemory() || grow(size + length)) {
            System.arraycopy(bytes, offset, memory, inMemory(), length);
            size += length;
            return;
        }
        try {
            spill(bytes, offset, length);
        } catch (IOException e) {
            log.error("Cannot write a held body to java.io.tmpdir: {}", e.toString());
            throw new NoRoomException(e);
        }
    }

    public synchronized void truncate(long maxSize) {
        size = Math.min(size, maxSize);
        inFile = Math.min(inFile, size);
        if (size == 0) {
            free();
        }
    }

    public InputStream open() {
        return new BulkInputStream() {
            private long position;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = readAt(position, into, offset, length);
                position += Math.max(count, 0);
                return count;
            }

            @Override
            public int available() {
                return (int) Math.min(size() - position, Integer.MAX_VALUE);
            }
        };
    }

    /** Holds no lock while it writes, which may wait for a client. */
    public void writeTo(OutputStream out) throws IOException {
        byte[] whole;
        int length;
        synchronized (this) {
            whole = file == null && !isLost() ? memory : null;
            length = inMemory();
        }
        if (whole != null) {
            out.write(whole, 0, length);
        } else {
            open().transferTo(out);
        }
    }

    /** Gives its room back. A body that took none can still be read, as by an error page. */
    @Override
    public synchronized void close() {
        closed = true;
        if (counted > 0 || file != null) {
            free();
        }
    }

    private synchronized int readAt(long position, byte[] into, int offset, int length) throws IOException {
        if (isLost()) {
            throw ended();
        }
        if (position >= size) {
            return -1;
        }
        int count = (int) Math.min(length, (position < inFile ? inFile : size) - position);
        if (file != null && position < inFile) {
            file.read(position, into, offset, count);
        } else {
            System.arraycopy(memory, (int) (position - inFile), into, offset, count);
        }
        return count;
    }

    private int inMemory() {
        return (int) (size - inFile);
    }

    private boolean isLost() {
        return size > 0 && file == null && memory.length == 0;
    }

    private boolean grow(long needed) {
        if (file != null || needed > MAX_IN_MEMORY) {
            return false;
        }
        // Most bodies come in one write, and then take no more room than they need.
        long capacity = Math.min(Math.max(needed, 2 * size), needed <= UNCOUNTED ? UNCOUNTED : MAX_IN_MEMORY);
        long before = counted;
        if (capacity > UNCOUNTED) {
            if (!room.takeMemory(capacity)) {
                return false;
            }
            counted += capacity;
        }
        memory = Arrays.copyOf(memory, (int) capacity);
        returnMemory(before);
        return true;
    }

    /** From now on memory only gathers small writes. */
    private void spill(byte[] bytes, int offset, int length) throws IOException {
        if (file == null) {
            file = new SpillFile(room);
        }
        file.write(inFile, memory, 0, inMemory());
        file.write(size, bytes, offset, length);
        size += length;
        inFile = size;
        if (memory.length != UNCOUNTED) {
            memory = new byte[UNCOUNTED];
            returnMemory(counted);
        }
    }

    private void free() {
        memory = EMPTY;
        returnMemory(counted);
        if (file != null) {
            file.close();
            file = null;
        }
    }

    private void returnMemory(long bytes) {
        if (bytes > 0) {
            room.returnMemory(bytes);
            counted -= bytes;
        }
    }

    private static IOException ended() {
        return new IOException("its request has ended");
    }
}
