package dev.sporf.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The flags and properties of the release, which {@code .ci/baseline} lists. */
public final class ReleasedNames {
    private ReleasedNames() {}

    /** The lines of a file in the module under test. */
    public static List<String> in(String file) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/released", file));
        assertThat(lines).isNotEmpty();
        return lines;
    }
}
