package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the files that a command will write before its request, which may not be safe to send twice. */
final class Outputs {
    private Outputs() {}

    static void check(List<Path> inputs, @Nullable Path output, @Nullable Path receipt) {
        List<Path> taken = new ArrayList<>(inputs);
        for (Path file : Stream.concat(Stream.ofNullable(output), Stream.ofNullable(receipt))
                .toList()) {
            try {
                AtomicFile.checkWritable(file);
                for (Path other : taken) {
                    if (isSameFile(file, other)) {
                        throw Failure.usage(
                                "--policy, --publisher, -o and --receipt must name different files: " + file);
                    }
                }
            } catch (IOException e) {
                throw Failure.cannot("write", file, e);
            }
            taken.add(file);
        }
    }

    private static boolean isSameFile(Path a, Path b) throws IOException {
        return (Files.exists(a) && Files.exists(b))
                ? Files.isSameFile(a, b)
                : a.toAbsolutePath().normalize().equals(b.toAbsolutePath().normalize());
    }
}
