package dev.sporf.verifier.internal.enrolment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.EndorsementKey;
import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Certificates from real TPMs and a real cloud. */
class AuthoritiesTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final String CLOUD = "quote-gce-cos85-nonce9009/";

    @ParameterizedTest
    @CsvSource({
        "nuvoton_ecdsa_sha256.der, NUVO_2110.pem, STM_ECC_01I.pem",
        "st_sha256_with_rsa.der, STM_RSA_05I.pem, STM_ECC_01I.pem",
        "st_ecdsa_sha256.der, STM_ECC_01I.pem, NUVO_2110.pem"
    })
    void aMakersCertificateHoldsOnlyUnderItsIssuerUnchangedAndInItsTime(String name, String issuer, String other)
            throws Exception {
        X509Certificate certificate = hardware(name);
        List<X509Certificate> both = List.of(hardware(other), hardware(issuer));
        byte[] changed = certificate.getEncoded();
        changed[changed.length - 1] ^= 1;

        trusting(both, THEN).check(certificate, "it");
        assertRefused(trusting(List.of(hardware(other)), THEN), certificate, "add it with --ca");
        assertRefused(trusting(both, THEN), X509Files.read(changed).get(0), "signature");
        assertRefused(trusting(both, Instant.parse("2040-01-01T00:00:00Z")), certificate, "validity");
    }

    @ParameterizedTest
    @CsvSource({"st_sha256_with_rsa.der, 256", "st_ecdsa_sha256.der, 68"})
    void aCredentialIsMadeAnewEachTime(String name, int seedBytes) throws IOException {
        EndorsementKey key = new EndorsementKey(X509Files.keyOf(hardware(name)), Optional.empty());
        ActivationChallenge first = new Credential(key, Role.WEB, Bytes.of(new byte[34])).challenge();
        ActivationChallenge second = new Credential(key, Role.WEB, Bytes.of(new byte[34])).challenge();

        assertThat(first.seed().length()).isEqualTo(seedBytes);
        assertThat(first.seed()).isNotEqualTo(second.seed());
    }

    // The evidence lacks the issuer's certificate, so this chain cannot be followed.
    @Test
    void aCloudsCertificateIsForTheKeyInItsPublicArea() throws IOException {
        X509Certificate certificate =
                X509Files.read(read(CLOUD + "ak-cert.der")).get(0);

        assertThat(X509Files.keyOf(certificate))
                .isEqualTo(PublicArea.parse(Bytes.of(read(CLOUD + "ak.tpmt"))).publicKey());
        assertRefused(trusting(List.of(hardware("NUVO_2110.pem")), THEN), certificate, "tpm_ek_v1_cloud_host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16"})
    void readsABundleAsAnEditorSavesIt(Charset charset) throws IOException {
        String pem = new String(read("ek-certs-hardware/STM_ECC_01I.pem"), StandardCharsets.US_ASCII).strip();
        String bundle = ("# Makers\n" + pem + "\n\n" + pem + "\n\n").replace("\n", "\r\n");
        assertThat(X509Files.read(bundle.getBytes(charset))).hasSize(2);
    }

    @Test
    void losesNoCertificateOfFilesThatWereJoined() throws Exception {
        String pem = new String(read("ek-certs-hardware/STM_ECC_01I.pem"), StandardCharsets.US_ASCII).strip();
        String joined = pem + pem + "\uFEFF" + pem.indent(4);
        byte[] der = hardware("NUVO_2110.pem").getEncoded();
        byte[] padded = read("ek-certs-hardware/st_sha256_with_rsa.der");

        assertThat(X509Files.read(joined.getBytes(StandardCharsets.UTF_8))).hasSize(3);
        assertThat(X509Files.read(new Encoder().raw(der).raw(padded).toArray())).hasSize(2);
        assertThatThrownBy(() -> X509Files.read((pem + pem.substring(0, 99)).getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource({"nuvoton_ecdsa_sha256.der, false, 0", "st_sha256_with_rsa.der, true, -1", "st_ecdsa_sha256.der, true, 0"
    })
    void readsACertificateBehindItsHeaderAndBeforePadding(String name, boolean secondTag, byte padding)
            throws Exception {
        byte[] der = hardware(name).getEncoded();
        Encoder stored = new Encoder().u16(0x1001).u8(0);
        if (secondTag) {
            stored.u16(der.length + 2).u16(0x1002);
        } else {
            stored.u16(der.length);
        }
        byte[] rest = new byte[300];
        Arrays.fill(rest, padding);
        byte[] bytes = stored.raw(der).raw(rest).toArray();

        assertThat(X509Files.read(bytes)).containsExactly(hardware(name));
        for (int length : List.of(3, 5, 6, 7, 8, der.length)) {
            assertThatThrownBy(() -> X509Files.read(Arrays.copyOf(bytes, length)))
                    .isInstanceOf(MalformedException.class);
        }
    }

    @Property(seed = "6")
    void otherBytesAreMalformed(@ForAll byte[] bytes, @ForAll boolean likeDer) {
        byte[] input =
                likeDer ? new Encoder().u16(0x3082).u16(bytes.length).raw(bytes).toArray() : bytes;
        assertThatThrownBy(() -> X509Files.read(input)).isInstanceOf(MalformedException.class);
    }

    private static Authorities trusting(List<X509Certificate> authorities, Instant now) {
        return new Authorities(authorities, List.of(), now);
    }

    private static void assertRefused(Authorities authorities, X509Certificate certificate, String why) {
        assertThatThrownBy(() -> authorities.check(certificate, "it"))
                .isInstanceOf(TpmCheckException.class)
                .hasMessageContaining(why);
    }

    private static X509Certificate hardware(String name) throws IOException {
        return X509Files.read(read("ek-certs-hardware/" + name)).get(0);
    }

    private static byte[] read(String name) throws IOException {
        return Files.readAllBytes(TestData.shared("evidence/public/" + name));
    }
}
