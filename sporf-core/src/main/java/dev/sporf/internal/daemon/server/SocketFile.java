package dev.sporf.internal.daemon.server;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The socket's place in the file system, which one daemon holds at a time. */
public final class SocketFile implements AutoCloseable {
    private static final int BACKLOG = 64;

    private final Path path;
    private final FileChannel lock;

    private SocketFile(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Locks the place, and removes a socket that a killed daemon has left there. */
    public static SocketFile claim(Path path) throws IOException {
        FileChannel lock = openLock(path);
        try {
            if (lock.tryLock() == null) {
                throw new IOException("Another daemon has the socket " + path);
            }
            removeStale(path);
            return new SocketFile(path, lock);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Anyone who can reach the directory may connect: it is the peer's user that decides. */
    ServerSocketChannel bind() throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(path), BACKLOG);
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
            return server;
        } catch (IOException e) {
            server.close();
            throw new IOException("Cannot listen at " + path + " (sporf.daemon.socket): " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            removeStale(path);
        }
    }

    // Its own user's alone, since whoever can read it could hold a lock on it.
    private static FileChannel openLock(Path socket) throws IOException {
        try {
            return FileChannel.open(
                    Path.of(socket + ".lock"),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException e) {
            throw new IOException(
                    "The directory of " + socket + " (sporf.daemon.socket) must exist and be this user's: " + e, e);
        }
    }

    private static void removeStale(Path path) throws IOException {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isOther()) {
            throw new IOException(path + " (sporf.daemon.socket) exists, and is not a socket");
        }
        Files.delete(path);
    }
}
