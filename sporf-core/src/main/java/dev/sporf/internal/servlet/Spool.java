package dev.sporf.internal.servlet;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bytes that are written once and then read: in memory while they are few, else in a private temporary file. */
final class Spool implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Spool.class);
    private static final int MAX_IN_MEMORY = 256 * 1024;

    private byte[] memory = new byte[0];
    private @Nullable FileChannel file;
    private long size;

    long size() {
        return size;
    }

    void append(byte[] bytes, int length) throws IOException {
        if (file == null && size + length > MAX_IN_MEMORY) {
            file = createFile();
            write(file, memory, (int) size);
        }
        if (file != null) {
            write(file, bytes, length);
        } else {
            if (size + length > memory.length) {
                memory = Arrays.copyOf(memory, (int) Math.max(size + length, 2 * size));
            }
            System.arraycopy(bytes, 0, memory, (int) size, length);
        }
        size += length;
    }

    InputStream open() {
        return file == null
                ? new ByteArrayInputStream(memory, 0, (int) size)
                : new BufferedInputStream(new Contents(file, size));
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            log.warn("Cannot close a request's temporary file", e);
        }
    }

    private static FileChannel createFile() throws IOException {
        Path path = Files.createTempFile("sporf-", ".body");
        return FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    private static void write(FileChannel file, byte[] bytes, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
        while (buffer.hasRemaining()) {
            file.write(buffer);
        }
    }

    private static final class Contents extends BulkInputStream {
        private final FileChannel file;
        private final long end;
        private long position;

        Contents(FileChannel file, long end) {
            this.file = file;
            this.end = end;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position >= end) {
                return -1;
            }
            int read = file.read(ByteBuffer.wrap(bytes, offset, Math.min(length, available())), position);
            position += Math.max(read, 0);
            return read;
        }

        @Override
        public int available() {
            return (int) Math.min(end - position, Integer.MAX_VALUE);
        }
    }
}
