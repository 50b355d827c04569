package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.verifier.TestPuzzles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ClientKeyCommandTest {
    @TempDir
    Path directory;

    @Test
    void makesAKeyThatOnlyItsOwnerReads() throws Exception {
        Path file = directory.resolve("ada.key");

        Run run = Run.of("client-key", file, "--name", "ada").exits(0);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(ClientKeyFiles.readPublic(run.out().getBytes(UTF_8)))
                .containsExactly(
                        ClientKeyFiles.readPrivate(Files.readAllBytes(file)).publicKey());
        assertThat(run.out()).endsWith(" ada\n");
        assertThat(run.err()).contains("sporf.puzzles.known-clients", "--client-key");
    }

    @Test
    void replacesNothing() throws Exception {
        Path file = Files.writeString(directory.resolve("ada.key"), "precious");

        Run run = Run.of("client-key", file).exits(2);

        assertThat(run.err()).contains("exists, and was left as it is");
        assertThat(run.out()).isEmpty();
        assertThat(file).hasContent("precious");
    }

    @Test
    void showsThePublicLineOfAKeyThatWindowsSaved() throws Exception {
        Path file = Files.writeString(directory.resolve("k"), TestPuzzles.PRIVATE_KEY.replace("\n", "\r\n"), UTF_16);

        assertThat(Run.of("client-key", file, "--public", "--name", "vectors")
                        .exits(0)
                        .out())
                .isEqualTo(TestPuzzles.PUBLIC_KEY);
    }

    @Test
    void aWrongKeyOrLimitStopsACommandBeforeItsRequest() throws Exception {
        Path file = Files.writeString(directory.resolve("k"), TestPuzzles.PUBLIC_KEY);
        try (StagedServer server = new StagedServer()) {
            Object[] enroll = {"enroll", server.url(), "--policy", directory.resolve("p.json"), "--first-use"};

            assertThat(Run.of(enroll, "--client-key", file).exits(2).err()).contains("needs the private one");
            assertThat(Run.of(enroll, "--max-puzzle-bits", 33).exits(2).err()).contains("from 0 to 32");
        }
    }
}
