package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootLogCommandTest {
    @Test
    void aRealLogGivesItsManifestsValues() {
        Path host = TestData.shared("hosts/public/eventlog-gce-rhel8");
        JsonValue expected = TestData.json(host.resolve("MANIFEST.json")).get("expected");
        JsonValue json = Run.of("boot-log", host.resolve("binary_bios_measurements"), "--json")
                .exits(0)
                .json();

        assertThat(json.get("secureBoot").bool()).isTrue();
        assertThat(json.get("pcrs").fields())
                .hasSize(11)
                .allSatisfy((index, value) -> assertThat(value.hash())
                        .isEqualTo(expected.get("pcrs").get("sha256").get(index).hash()));
    }

    @Test
    void aLogWithoutSha256IsRefused() {
        Path file = TestData.shared("hosts/public/eventlog-option-rom/binary_bios_measurements");

        assertThat(Run.of("boot-log", file).exits(1).err()).contains("no SHA-256 digests");
    }

    @Test
    void aDescriptionStaysText(@TempDir Path folder) throws IOException {
        BootLog log = new BootLog(0, List.of(TestBoot.command("echo \033[2J\nPCR")));
        Path file = Files.write(folder.resolve("log"), log.bytes());

        assertThat(Run.of("boot-log", file).exits(0).out())
                .hasLineCount(3)
                .contains("echo \\u001b[2J", "PCR  8  " + log.pcr(8));
    }
}
