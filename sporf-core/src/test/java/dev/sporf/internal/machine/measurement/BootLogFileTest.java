package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.testing.TestBoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BootLogFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "gce-coreos36",
                "gce-ubuntu1804-sev",
                "gce-ubuntu2104-no-dbx",
                "gce-ubuntu2404-snp",
                "gdc-host",
                "keylime-plain",
                "keylime-secureboot",
                "moklisttrusted"
            })
    void aRealHostsEnvironmentIsFoundAndNoDigestChanges(String host) {
        BootLog whole = TestBoot.of("public/eventlog-" + host);
        BootLog served = BootLogFile.toServe(whole);

        assertThat(served.pcrs()).isEqualTo(whole.pcrs());
        assertThat(served.events(Grub.FILE_PCR))
                .anyMatch(Grub::isHarmless)
                .noneMatch(event -> event.description().endsWith("grubenv"));
    }

    @Test
    void theDiskAndAPasswordsHashAreNotDescribed() {
        BootLog hash = new BootLog(0, List.of(TestBoot.command("password_pbkdf2 root grub.pbkdf2.sha512.10000.AB.CD")));

        assertThat(served(TestBoot.PLAIN.log())).contains("grub.cfg").doesNotContain("GPT of");
        assertThat(served(hash)).doesNotContain("AB.CD");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password root hunter2",
                "menuentry x {\n  password root hunter2\n}",
                "cryptomount -u 12 -p hunter2",
                "linux /vmlinuz rd.iscsi.password=hunter2",
                "linux /vmlinuz netroot=iscsi:me:hunter2@10.0.0.1::::disk",
                "linux /vmlinuz ds=nocloud;s=https://me:hunter2@seed.example/"
            })
    void aLogThatSpellsOutAPasswordIsNotServed(String command) {
        assertThatThrownBy(() -> served(new BootLog(0, List.of(TestBoot.command(command)))))
                .hasMessageContaining("spells out a password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aLogThatIsMissingOrDamagedIsLeftOut(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("boot");
        BootLogFile boot = BootLogFile.open(file.toString(), false);
        assertThat(boot.claim(Map.of())).isEmpty();

        Files.write(file, TestBoot.PLAIN.log().bytes());
        boot.read();
        assertThat(boot.claim(Map.of())).isPresent();
        ServedLog served = boot.served();
        boot.read();
        assertThat(boot.served()).isSameAs(served);

        Files.writeString(file, "no log");
        boot.read();
        assertThat(boot.claim(Map.of())).isEmpty();
        assertThat(boot.served().count()).isZero();
    }

    private static String served(BootLog log) {
        return new String(BootLogFile.toServe(log).bytes(), ISO_8859_1);
    }
}
