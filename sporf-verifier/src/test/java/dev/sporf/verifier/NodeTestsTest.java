package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the tests of sporf.js that are written for node:test. */
@Tag("slow")
class NodeTestsTest {
    private static final Path DIRECTORY = TestData.root().resolve("sporf-verifier/src/test/js");

    static List<String> files() throws IOException {
        try (Stream<Path> files = Files.walk(DIRECTORY)) {
            return files.map(file -> DIRECTORY.relativize(file).toString())
                    .filter(name -> name.endsWith(".test.js"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void passes(String file) throws Exception {
        Programs.Result result = NodeJs.run("--test", DIRECTORY.resolve(file).toString());

        assertThat(result.exit()).as("%s%s", result.out(), result.err()).isZero();
    }
}
