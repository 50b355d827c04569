package dev.sporf.internal.machine.root;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmMaker;
import dev.sporf.testing.TpmRelay;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPMs that are made or provisioned otherwise than swtpm. */
class OtherChipsTest {
    private static final int CC_CREATE_PRIMARY = 0x131;
    private static final int CC_CONTEXT_LOAD = 0x161;
    private static final int CC_CONTEXT_SAVE = 0x162;
    private static final int RC_CURVE_IN_TEMPLATE = 0x2E6;
    private static final int HANDLE = 0x81000003;

    /** After a message's header, and a context's sequence, handle, hierarchy and size. */
    private static final int BLOB_OFFSET = 28;

    private static final byte[] MAGIC = "FWTM".getBytes(US_ASCII);

    private final Path directory;
    private final Swtpm swtpm;
    private final TpmRelay chip;
    private final TpmMaker maker;

    OtherChipsTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        this.maker = new TpmMaker(directory);
        this.swtpm = Swtpm.start(directory);
        this.chip = swtpm.relay();
    }

    @AfterEach
    void stop() {
        swtpm.close();
    }

    @Test
    void aSavedContextMayHaveAnyFormat() throws Exception {
        chip.behave((command, tpm) -> switch (TpmRelay.codeOf(command)) {
            case CC_CONTEXT_SAVE -> splice(tpm.answer(command), MAGIC, 0);
            case CC_CONTEXT_LOAD -> tpm.answer(splice(command, new byte[0], MAGIC.length));
            default -> tpm.answer(command);
        });
        try (RootOfTrust root = open(KeyTemplates.OWN)) {
            int before = chip.commands();
            Quotes.verified(root.quoter(Role.WEB));

            assertThat(chip.commands() - before).as("load, quote and flush").isEqualTo(3);
        }
    }

    @Test
    void withoutP256APersistentRsaKeyServesBothRoles() throws Exception {
        chip.behave((command, tpm) -> TpmRelay.codeOf(command) == CC_CREATE_PRIMARY
                ? TpmRelay.refusal(RC_CURVE_IN_TEMPLATE)
                : tpm.answer(command));
        assertThatThrownBy(() -> open(KeyTemplates.OWN))
                .hasMessageContaining("P-256")
                .isInstanceOfSatisfying(
                        TpmUnavailableException.class,
                        e -> assertThat(e.remedy()).contains("tpm2_createak"));

        Bytes key = maker.persist(swtpm, HANDLE);
        try (RootOfTrust root = open(new KeyTemplates(HANDLE, null))) {
            assertThat(root.quoter(Role.TIME).attestationKey()).isEqualTo(key);
            var first = Quotes.verified(root.quoter(Role.WEB));
            int before = chip.commands();
            Quotes.verified(root.quoter(Role.WEB));
            assertThat(chip.commands() - before).isEqualTo(1);

            swtpm.restart();
            assertThat(Quotes.verified(root.quoter(Role.WEB)).isSameBootAs(first))
                    .isFalse();
        }
    }

    @Test
    void namesAHandleThatWillNotDo() throws Exception {
        maker.tool(swtpm, "tpm2_createek", "-G", "ecc", "-c", "0x81010001");
        maker.tool(swtpm, "tpm2_createprimary", "-G", "ecc384:ecdsa-sha256:null", "-a", TpmMaker.ATTESTING, "-c", "k");
        maker.tool(swtpm, "tpm2_evictcontrol", "-c", "k", "0x81000004");

        assertThatThrownBy(() -> open(new KeyTemplates(HANDLE, null)))
                .hasMessageContaining("web key at the handle 0x81000003 cannot be read");
        assertThatThrownBy(() -> open(new KeyTemplates(0x81010001, null)))
                .hasMessageContaining("lacks the attribute sign");
        assertThatThrownBy(() -> open(new KeyTemplates(0x81000004, null)))
                .hasMessageContainingAll("0x81000004", "P-384");
    }

    @Test
    void offersTheIntermediatesInNvAndKeysThatHaveNoCertificate() throws Exception {
        maker.store(swtpm, 0x01C00100, Files.writeString(directory.resolve("a"), "one, "));
        maker.store(swtpm, 0x01C00101, Files.writeString(directory.resolve("b"), "two"), "ownerread");
        maker.store(swtpm, 0x01C00200, Files.writeString(directory.resolve("c"), "of something else"));

        try (RootOfTrust root = open(KeyTemplates.OWN)) {
            Offer offer = root.openEnrolment(Set.of(Role.WEB)).offer();

            assertThat(offer.intermediates()).hasValue(Bytes.of("one, two".getBytes(US_ASCII)));
            assertThat(offer.endorsementKeys()).hasSize(3);
        }
    }

    private RootOfTrust open(KeyTemplates keys) throws IOException {
        return RootOfTrust.open(chip.device(), directory, keys);
    }

    /** Replaces the first bytes of the blob in a message. */
    private static byte[] splice(byte[] message, byte[] added, int dropped) {
        byte[] changed = new Encoder()
                .raw(Arrays.copyOf(message, BLOB_OFFSET))
                .raw(added)
                .raw(Arrays.copyOfRange(message, BLOB_OFFSET + dropped, message.length))
                .toArray();
        ByteBuffer.wrap(changed).putInt(2, changed.length).putShort(BLOB_OFFSET - 2, (short)
                (changed.length - BLOB_OFFSET));
        return changed;
    }
}
