package dev.sporf.testing;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Where the tests' files are. */
public final class TestData {
    private TestData() {}

    /** The top of the repository. */
    public static Path root() {
        return Path.of(System.getProperty("sporf.test.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** A file or folder of the data that is kept beside the repository. The test is skipped without it. */
    public static Path shared(String name) {
        Path path = root().resolveSibling("shared").resolve(name);
        Assumptions.assumeTrue(Files.exists(path), "The test data ../shared/" + name + " is absent");
        return path;
    }

    public static JsonValue json(Path file) {
        try {
            return Json.parse(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
