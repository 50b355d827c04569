package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSignerTest {
    private static final Path VECTORS = TestData.root().resolve("sporf-verifier/src/test/vectors/baselines");

    @ParameterizedTest
    @ValueSource(strings = {"ima-rsa.crt", "ima-ec.crt"})
    void aCertificateOrAKeyIsReadHoweverItWasSaved(String file) throws Exception {
        String pem = Files.readString(VECTORS.resolve(file));
        Certificate certificate =
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(utf8(pem)));
        Bytes key = Bytes.of(certificate.getPublicKey().getEncoded());

        for (byte[] saved : List.of(
                utf8(pem),
                ("subject=vendor\n" + pem).replace("\n", "\r\n").getBytes(UTF_16),
                certificate.getEncoded(),
                key.toArray(),
                utf8(key.base64() + "\n"),
                utf8("-----BEGIN PUBLIC KEY-----\n" + key.base64() + "\n-----END PUBLIC KEY-----"))) {
            assertThat(FileSigner.parse("vendor", saved)).isEqualTo(new FileSigner("vendor", key));
        }
    }

    @Test
    void anythingElseIsRefusedWithItsCause() throws IOException {
        String pem = Files.readString(VECTORS.resolve("ima-ec.crt"));
        Map.of(
                        "",
                        "expected an X.509 certificate",
                        "no key!",
                        "expected an X.509 certificate",
                        pem + pem,
                        "there are 2",
                        pem.substring(0, 100),
                        "a whole PEM block",
                        pem.replace("CERTIFICATE", "PRIVATE KEY"),
                        "private key",
                        pem.repeat(200),
                        "too large")
                .forEach((saved, cause) -> assertThatThrownBy(() -> FileSigner.parse("vendor", utf8(saved)))
                        .isInstanceOf(MalformedException.class)
                        .hasMessageContaining(cause));
    }

    @Test
    void signersAndReleasesSurviveWritingAndEveryCopy() throws IOException {
        PolicyDocument policy = PolicyReader.read(Files.readAllBytes(VECTORS.resolve("policy.json")));
        assertThat(PolicyReader.read(PolicyWriter.write(policy))).isEqualTo(policy);

        List<FileSigner> signers = ima(policy, "three-signers").signers();
        LogBaseline copy = new LogDraft()
                .add(ima(policy, "releases"))
                .trust(signers)
                .build()
                .plus(Map.of("/a", Set.of("md5:00")))
                .withRequired(List.of());
        assertThat(copy.signers()).hasSize(3).isEqualTo(signers);
        assertThat(copy.groups().keySet()).containsExactly("1.0", "1.1");
    }

    @Test
    void aPolicyWithoutThemIsWrittenWithoutTheirFields() {
        Baseline baseline = Baseline.EMPTY.with(LogName.IMA, LogBaseline.EMPTY);
        PolicyDocument policy = PolicyDocument.EMPTY.withBaseline("web", baseline);

        assertThat(new String(PolicyWriter.write(policy), UTF_8)).doesNotContain("signers", "releases");
    }

    private static LogBaseline ima(PolicyDocument policy, String baseline) {
        return requireNonNull(policy.baselines().get(baseline)).log(LogName.IMA).orElseThrow();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
