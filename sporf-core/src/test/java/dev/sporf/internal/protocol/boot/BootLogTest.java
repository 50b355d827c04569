package dev.sporf.internal.protocol.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BootLogTest {
    @Test
    void realHostsLogsGiveTheirManifestsValuesOrAreRefusedForLackOfSha256() throws IOException {
        List<Path> hosts;
        try (Stream<Path> all = Files.list(TestData.shared("hosts/public"))) {
            hosts = all.filter(host -> Files.exists(host.resolve("binary_bios_measurements")))
                    .toList();
        }
        assertThat(hosts).hasSizeGreaterThanOrEqualTo(19);
        for (Path host : hosts) {
            String name = "public/" + host.getFileName();
            JsonValue expected = TestData.json(host.resolve("MANIFEST.json")).get("expected");
            Optional<JsonValue> pcrs =
                    expected.find("sha256").orElse(expected).get("pcrs").find("sha256");
            if (pcrs.isEmpty()) {
                assertThatThrownBy(() -> TestBoot.of(name)).hasMessageContaining("no SHA-256 digests");
                continue;
            }
            BootLog log = TestBoot.of(name);
            log.pcrs()
                    .forEach((index, value) -> assertThat(value)
                            .as("%s, PCR %d", name, index)
                            .isEqualTo(pcrs.get().get(index.toString()).hash()));
            if (expected.find("secure_boot").isPresent()) {
                assertThat(log.pcrs()).hasSameSizeAs(pcrs.get().fields());
                assertThat(log.isSecureBoot())
                        .isEqualTo(expected.get("secure_boot").text().equals("on"));
            }
            assertThat(BootLog.of(log.toEntry()).pcrs()).isEqualTo(log.pcrs());
        }
    }

    @Test
    void eventsAreDescribed() {
        assertThat(TestBoot.of("public/eventlog-gdc-host").events().stream().map(BootEvent::description))
                .contains("SecureBoot", "\\EFI\\ubuntu\\shimx64.efi", "/vmlinuz-6.9.0-rc7+", "Linux initrd");
    }

    @Test
    void anyEventsSurviveBeingWrittenAndRead() {
        Random random = new Random(19);
        for (int round = 0; round < 200; round++) {
            List<BootEvent> events = Stream.generate(() -> {
                        byte[] data = new byte[random.nextInt(80)];
                        random.nextBytes(data);
                        int type = 0x80000001 + random.nextInt(4);
                        return new BootEvent(random.nextInt(24), type, Sha256.of(data), Bytes.of(data));
                    })
                    .limit(random.nextInt(20))
                    .toList();
            BootLog log = new BootLog(random.nextInt(5), events);
            BootLog again = BootLog.read(log.bytes());
            assertThat(again.events()).isEqualTo(events).allMatch(event -> event.description() != null);
            assertThat(again.pcr(0)).isEqualTo(log.pcr(0));
        }
    }

    @Test
    void aDamagedLogIsReadOrRefusedAsMalformed() {
        byte[] whole = TestBoot.PLAIN.log().bytes();
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] = (byte) ~flipped[at];
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
                try {
                    BootLog.read(damaged).events().forEach(BootEvent::description);
                } catch (MalformedException e) {
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(whole.length);
        assertThatThrownBy(() -> BootLog.read(new byte[BootLog.MAX_BYTES + 1])).hasMessageContaining("at most");
    }
}
