package dev.sporf.internal.machine.root;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A TPM's device file. Not a FileChannel: interrupting one blocks the interrupter until the driver returns. */
final class DeviceChannel implements ByteChannel {
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private final RandomAccessFile file;
    private boolean open = true;

    private DeviceChannel(RandomAccessFile file) {
        this.file = file;
    }

    static DeviceChannel open(Path path) throws IOException {
        if (Files.notExists(path)) {
            throw new IOException("there is no such file");
        }
        // A mistyped path must not have a command written over its contents.
        if (!isCharacterDevice(path)) {
            throw new IOException("it is not a character device (a socket is named as unix:" + path + ")");
        }
        return new DeviceChannel(new RandomAccessFile(path.toFile(), "rw"));
    }

    private static boolean isCharacterDevice(Path path) throws IOException {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix")
                && ((int) Files.getAttribute(path, "unix:mode") & FILE_TYPE_MASK) == CHARACTER_DEVICE;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        byte[] bytes = new byte[target.remaining()];
        int length = file.read(bytes);
        target.put(bytes, 0, Math.max(length, 0));
        return length;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        byte[] bytes = new byte[source.remaining()];
        source.get(bytes);
        file.write(bytes);
        return bytes.length;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() throws IOException {
        open = false;
        file.close();
    }
}
