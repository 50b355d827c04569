package dev.sporf.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;
import java.util.UUID;

/** Replaces a file so that readers, and a crash, see all of the old content or all of the new. */
public final class AtomicFile {
    private static final int MAX_LINKS = 40;

    private AtomicFile() {}

    /** Makes a new file. */
    public interface Maker {
        void make(Path draft) throws IOException;
    }

    /** Writes a file that a user names. It keeps its permissions and group, and a symbolic link is written through. */
    public static void write(Path file, byte[] content) throws IOException {
        write(file, content, draft -> {
            copyAccess(file, Files.createFile(draft));
            Files.write(draft, content, WRITE);
        });
    }

    /** The same, but only its owner can read the new file, whoever could read the old. */
    public static void writePrivate(Path file, byte[] content) throws IOException {
        write(file, content, draft -> SecretFile.create(draft, content));
    }

    private static void write(Path file, byte[] content, Maker maker) throws IOException {
        checkWritable(file);
        if (isDevice(file)) {
            Files.write(file, content, WRITE);
        } else {
            replace(resolve(file), maker);
        }
    }

    /** Puts a new file in the place of whatever has the name, unless the maker fails. */
    public static void replace(Path target, Maker maker) throws IOException {
        Path draft = target.resolveSibling(".sporf-" + UUID.randomUUID() + ".tmp");
        try {
            maker.make(draft);
            try (FileChannel channel = FileChannel.open(draft, WRITE)) {
                channel.force(true);
            }
            rename(draft, target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    public static void rename(Path whole, Path target) throws IOException {
        Files.move(whole, target, ATOMIC_MOVE);
        syncDirectory(directoryOf(target.toAbsolutePath()));
    }

    /** Finds the usual reasons for a write to fail, before work is done that cannot be repeated. */
    public static void checkWritable(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "it is a directory");
        }
        if (Files.exists(file) && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
        if (!isDevice(file)) {
            Path directory = directoryOf(resolve(file));
            if (!Files.isDirectory(directory)) {
                throw new FileSystemException(file.toString(), null, "there is no directory " + directory);
            }
            if (!Files.isWritable(directory)) {
                throw new AccessDeniedException(directory.toString());
            }
        }
    }

    /** Where symbolic links lead, even to a file that is yet to be made. */
    public static Path resolve(Path file) throws IOException {
        Path path = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(path); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    // Such as /dev/null or a pipe, which a move would destroy.
    public static boolean isDevice(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }

    private static Path directoryOf(Path absolute) {
        return Objects.requireNonNullElse(absolute.getParent(), absolute);
    }

    public static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (view == null || !Files.exists(from)) {
            return;
        }
        PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
        view.setPermissions(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException expected) {
            // Only root may give a file away.
        }
    }

    private static void syncDirectory(Path directory) {
        try (FileChannel channel = FileChannel.open(directory, READ)) {
            channel.force(true);
        } catch (IOException expected) {
            // Windows opens no directory. The move is done either way.
        }
    }
}
