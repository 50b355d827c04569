package dev.sporf.verifier.internal.enrolment;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.policy.KeyText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The answers are laid out here as the clouds document them, around a key from a real vTPM. */
class CloudKeyTest {
    private static final String OTHER = "-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----\n";

    @Test
    void everyFormGivesTheSameKey() throws IOException {
        String pem = Files.readString(file("ak.pem"));
        Bytes der = KeyText.decode(pem);
        Bytes tpmt = Bytes.of(Files.readAllBytes(file("ak.tpmt")));
        String yaml = "eccP256EncryptionKey:\n  ekPub: |\n" + OTHER.indent(4)
                + "encryptionKey:\n  ekCert: |\n"
                + OTHER.replace("PUBLIC KEY", "CERTIFICATE").indent(4)
                + "  ekPub: |\n" + pem.indent(4)
                + "kind: compute#shieldedInstanceIdentity\nsigningKey:\n  ekPub: |\n" + OTHER.indent(4);
        JsonObject gce =
                new JsonObject().put("signingKey", Map.of("ekPub", OTHER)).put("encryptionKey", Map.of("ekPub", pem));
        List<String> texts = List.of(
                pem,
                der.base64(),
                tpmt.base64(),
                "\"" + der.base64() + "\"",
                new JsonObject().put("KeyFormat", "der").put("KeyValue", der).toString(),
                new JsonObject().put("KeyFormat", "tpmt").put("KeyValue", tpmt).toString(),
                gce.toString(),
                yaml);

        for (String text : texts) {
            assertThat(CloudKey.read(text.getBytes(UTF_8))).as(text).isEqualTo(der);
            String saved = ("\n" + text + "\n\n").replace("\n", "\r\n");
            assertThat(CloudKey.read(saved.getBytes(UTF_16))).as(text).isEqualTo(der);
            for (String pasted : List.of("// web-1\n" + text, "# web-1\r\n" + text, "```json\n" + text + "\n```\n")) {
                assertThat(CloudKey.read(pasted.getBytes(UTF_8))).as(pasted).isEqualTo(der);
            }
        }
        assertThat(CloudKey.read(der.toArray())).isEqualTo(der);
        assertThat(CloudKey.read(tpmt.toArray())).isEqualTo(der);
    }

    @Test
    void saysWhatElseItWasGiven() throws IOException {
        byte[] certificate = Files.readAllBytes(file("ak-cert.der"));

        assertThatThrownBy(() -> CloudKey.read(certificate)).hasMessageContaining("--ek-cert");
        assertThatThrownBy(() -> CloudKey.read("{}".getBytes(UTF_8))).hasMessageContaining("KeyValue");
        assertThatThrownBy(() -> CloudKey.read((OTHER + OTHER).getBytes(UTF_8))).hasMessageContaining("several");
        for (String output : List.of("i-01\tder\trsa-2048\tAAAA", "KeyFormat: der\nKeyValue: AAAA")) {
            assertThatThrownBy(() -> CloudKey.read(output.getBytes(UTF_8))).hasMessageContaining("--output json");
        }
    }

    @Property(seed = "19")
    void otherBytesAreMalformed(@ForAll byte[] bytes, @ForAll @IntRange(max = 4) int start) {
        String prefix = List.of("", "0", "\0\1", "{", "encryptionKey:\n ").get(start);
        byte[] input = new Encoder().raw(prefix.getBytes(UTF_8)).raw(bytes).toArray();
        assertThatThrownBy(() -> CloudKey.read(input)).isInstanceOf(MalformedException.class);
    }

    private static Path file(String name) {
        return TestData.shared("evidence/public/quote-gce-cos85-nonce9009/" + name);
    }
}
