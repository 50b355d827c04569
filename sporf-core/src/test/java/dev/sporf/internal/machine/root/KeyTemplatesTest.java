package dev.sporf.internal.machine.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmMaker;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyTemplatesTest {
    private static final int STORED = 0x01c10003;

    @TempDir
    Path directory;

    @Test
    void aStoredTemplateGivesItsKeyAlsoAfterAReset() throws Exception {
        try (Swtpm tpm = Swtpm.start(directory)) {
            Bytes key = new TpmMaker(directory).provision(tpm, STORED, TpmMaker.ECC_KEY, TpmMaker.ATTESTING);
            try (RootOfTrust root = RootOfTrust.open(tpm.device(), directory, new KeyTemplates(null, STORED))) {
                assertThat(root.quoter(Role.TIME).attestationKey()).isEqualTo(key);
                tpm.restart();
                assertThat(root.quoter(Role.TIME).quote(Hash.ZERO).pcrs()).isNotEmpty();
            }
            assertRefused(tpm, new KeyTemplates(STORED, STORED), "one key for both");
        }
    }

    @Test
    void namesAnIndexThatWillNotDo() throws Exception {
        try (Swtpm tpm = Swtpm.start(directory)) {
            TpmMaker maker = new TpmMaker(directory);
            maker.provision(tpm, STORED, TpmMaker.ECC_KEY, TpmMaker.ATTESTING.replace("|restricted", ""));
            maker.store(tpm, STORED + 1, Files.writeString(directory.resolve("junk"), "no template"));

            assertRefused(tpm, new KeyTemplates(STORED, null), "0x01c10003 lacks the attribute restricted");
            assertRefused(tpm, new KeyTemplates(STORED + 1, null), "0x01c10004 holds no TPMT_PUBLIC");
            assertRefused(tpm, new KeyTemplates(null, STORED + 2), "time key's template at NV index 0x01c10005 cannot");
            assertRefused(tpm, new KeyTemplates(-1, null), "0xffffffff cannot be read");
        }
    }

    @Test
    void theSoftwareRootHasNone() {
        assertThatThrownBy(() -> SporfSettings.builder().webTemplate(STORED).build())
                .hasMessageContainingAll("sporf.tpm.web-template", "sporf.tpm.device");
    }

    private void assertRefused(Swtpm tpm, KeyTemplates templates, String why) {
        assertThatThrownBy(() -> RootOfTrust.open(tpm.device(), directory, templates))
                .isInstanceOf(TpmUnavailableException.class)
                .hasMessageContaining(why);
    }
}
