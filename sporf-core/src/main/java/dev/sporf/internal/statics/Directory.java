package dev.sporf.internal.statics;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The regular files under a directory, through symbolic links. One that does not exist is empty.
 *
 * @param prefix the directory's path within the application, with a slash at each end
 */
public record Directory(String prefix, Path root, Predicate<String> included) implements Source {
    private static final int MAX_DEPTH = 64;

    /** The coarsest clock that a file system has. Within one tick, a second write leaves the same times. */
    private static final long TICK_MILLIS = 2000;

    private record Version(
            long size,
            FileTime modified,
            FileTime changed,
            @Nullable Object inode) {}

    @Override
    public List<Found> list() throws IOException {
        List<Found> found = new ArrayList<>();
        if (Files.isDirectory(root)) {
            Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH, new Visitor(found));
        }
        return found;
    }

    private String pathOf(Path file) {
        return prefix
                + root.relativize(file).toString().replace(root.getFileSystem().getSeparator(), "/");
    }

    private static @Nullable Version versionOf(Path file, BasicFileAttributes attributes) throws IOException {
        // A copy can keep the time of modification, but not the time at which the inode changed.
        FileTime changed = file.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? (FileTime) Files.getAttribute(file, "unix:ctime")
                : attributes.lastModifiedTime();
        boolean isSettled = Math.abs(System.currentTimeMillis() - changed.toMillis()) > TICK_MILLIS;
        return isSettled
                ? new Version(attributes.size(), attributes.lastModifiedTime(), changed, attributes.fileKey())
                : null;
    }

    private final class Visitor extends SimpleFileVisitor<Path> {
        private final List<Found> found;

        Visitor(List<Found> found) {
            this.found = found;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
            String path = pathOf(file);
            if (!attributes.isRegularFile() || !included.test(path)) {
                return FileVisitResult.CONTINUE;
            }
            try {
                long modified = attributes.lastModifiedTime().toMillis();
                Version version = versionOf(file, attributes);
                found.add(new Found(path, attributes.size(), modified, version, () -> Files.newInputStream(file)));
                return FileVisitResult.CONTINUE;
            } catch (IOException e) {
                return visitFileFailed(file, e);
            }
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            // No server could serve these either.
            if (failure instanceof NoSuchFileException
                    || failure instanceof AccessDeniedException
                    || failure instanceof FileSystemLoopException) {
                return FileVisitResult.CONTINUE;
            }
            throw failure;
        }
    }
}
