package dev.sporf.verifier.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceDirectoryTest {
    /** Room for three of the usual size. */
    private static final int LIMIT = 35_000;

    private static final int USUAL = 10_000;

    @TempDir
    Path directory;

    @Test
    void repeatsNeverPushOutHowARejectionBegan() throws IOException {
        keep(1, false, USUAL);
        for (int second = 2; second <= 6; second++) {
            keep(second, true, USUAL);
        }
        assertThat(keptSeconds()).containsExactly(1, 5, 6);

        keep(7, false, USUAL);
        keep(8, false, USUAL);
        keep(9, true, USUAL);
        assertThat(keptSeconds()).containsExactly(1, 7, 8);

        keep(10, false, USUAL);
        assertThat(keptSeconds()).containsExactly(7, 8, 10);
    }

    @Test
    void whatCannotFitLeavesItsVerdictAndDeletesNothing() throws IOException {
        Path foreign = Files.writeString(directory.resolve("notes.json"), "x".repeat(2 * LIMIT));
        keep(1, false, USUAL);

        keep(2, false, LIMIT);

        assertThat(keptSeconds()).containsExactly(1, 2);
        assertThat(foreign).exists();
    }

    /** With a new instance each time, as after a restart. */
    private void keep(int second, boolean isRepeat, int size) throws IOException {
        Check check = new Check(
                "https://shop.example/",
                Instant.ofEpochSecond(second),
                Duration.ZERO,
                Verdict.Outcome.REJECTED,
                Optional.of(Reason.BAD_SIGNATURE),
                "rejected",
                Optional.empty());
        new EvidenceDirectory(directory, LIMIT).keep(check, new JsonObject().put("body", "x".repeat(size)), isRepeat);
    }

    private List<Integer> keptSeconds() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("19700101T0000"))
                    .map(name -> Integer.valueOf(name.substring(13, 15)))
                    .sorted()
                    .toList();
        }
    }
}
