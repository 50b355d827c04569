package dev.sporf.internal.machine.measurement;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that this process has open, listed when first asked for. Only Linux tells; elsewhere there are none. */
final class OpenFiles {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    private record Open(Path descriptor, String name, Stamp stamp) {}

    private @Nullable List<Open> listed;

    static boolean areKnown() {
        return Files.isDirectory(DESCRIPTORS);
    }

    /** A path that leads to this file even if it has lost its name. */
    Optional<Path> descriptorOf(Stamp file) throws IOException {
        return list().stream()
                .filter(open -> open.stamp().isSameFileAs(file))
                .map(Open::descriptor)
                .findFirst();
    }

    /** Whether another file than this one is open that was last known by this real path. */
    boolean holdsUnlinked(Path name, Stamp other) throws IOException {
        String unlinked = name + " (deleted)";
        return list().stream()
                .anyMatch(open -> open.name().equals(unlinked) && !open.stamp().isSameFileAs(other));
    }

    private List<Open> list() throws IOException {
        if (listed == null) {
            listed = areKnown() ? read() : List.of();
        }
        return listed;
    }

    private static List<Open> read() throws IOException {
        List<Open> files = new ArrayList<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(DESCRIPTORS)) {
            for (Path descriptor : descriptors) {
                try {
                    Path name = Files.readSymbolicLink(descriptor);
                    // Sockets and pipes have no absolute name.
                    Stamp stamp = name.isAbsolute() ? Stamp.of(descriptor) : Stamp.NONE;
                    if (!stamp.equals(Stamp.NONE)) {
                        files.add(new Open(descriptor, name.toString(), stamp));
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not open.
                }
            }
        }
        return files;
    }
}
