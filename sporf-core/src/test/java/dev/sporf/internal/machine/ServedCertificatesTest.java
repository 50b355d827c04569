package dev.sporf.internal.machine;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.testing.TestQuoter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServedCertificatesTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final P256PrivateKey ISSUER = P256PrivateKey.generate();

    private final Quoter quoter = new TestQuoter();
    private final AtomicLong nanos = new AtomicLong();
    private final Envelope good = certificate(quoter, 90);

    @TempDir
    Path state;

    private Path file;
    private ServedCertificates certificates;

    @BeforeEach
    void open() {
        file = state.resolve("certificate.json");
        certificates = new ServedCertificates(state, List.of(quoter), Clock.fixed(NOW, ZoneOffset.UTC), nanos::get);
    }

    @Test
    void followsItsFile() throws IOException {
        assertThat(aSecondLater()).isEmpty();
        Files.write(file, fileOf(good));
        assertThat(aSecondLater()).contains(good);
        Envelope renewed = certificate(quoter, 99);
        Files.write(file, fileOf(renewed));
        assertThat(aSecondLater()).contains(renewed);
        Files.delete(file);
        assertThat(aSecondLater()).isEmpty();
        assertThat(certificates.warnings()).isEmpty();
    }

    @Test
    void readsAFileAsWindowsSavesIt() throws IOException {
        Files.writeString(file, new String(fileOf(good), UTF_8).replace("\n", "\r\n"), UTF_16);
        assertThat(aSecondLater()).contains(good);
    }

    @Test
    void keepsTheLastGoodOneAndSaysWhy() throws IOException {
        Files.write(file, fileOf(good));
        assertThat(aSecondLater()).contains(good);
        assertIgnored(fileOf(certificate(new TestQuoter(), 90)), "for another key");
        assertIgnored(new byte[0], "damaged: not JSON");
        assertIgnored(new byte[1 << 20], "at most 32 KB");
        Envelope other = certificate(quoter, 80);
        assertIgnored(fileOf(new Envelope(other.payloadType(), other.payload(), good.signatures())), "not verify");
        Files.write(file, fileOf(good));
        assertThat(aSecondLater()).contains(good);
        assertThat(certificates.warnings()).isEmpty();
    }

    @Test
    void noChangedByteIsServed() throws IOException {
        Files.write(file, fileOf(good));
        assertThat(aSecondLater()).contains(good);
        Random random = new Random(1);
        for (int i = 0; i < 60; i++) {
            byte[] changed = fileOf(good);
            changed[random.nextInt(changed.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, changed);
            assertThat(aSecondLater()).contains(good);
        }
    }

    @Test
    void warnsInTheLastQuarterOfItsLife() throws IOException {
        assertThat(warningsWithDaysLeft(26)).isEmpty();
        assertThat(warningsWithDaysLeft(24)).singleElement().asString().contains("web-3 expires at 2027-01-25");
        assertThat(warningsWithDaysLeft(-1)).singleElement().asString().contains("web-3 expired at 2026-12-31");
    }

    @Test
    void leavesAFileUnopenedThatLacksTheGroupWhichImaExempts() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only the root user can choose any group");
        Files.write(file, fileOf(good));
        Files.setAttribute(state, "unix:gid", 7401);
        Files.setAttribute(state, "unix:mode", 02700);
        assertThat(aSecondLater()).isEmpty();
        assertThat(certificates.warnings()).singleElement().asString().contains("chgrp 7401");

        Files.delete(file);
        Files.write(file, fileOf(good));
        assertThat(aSecondLater()).contains(good);
    }

    private List<String> warningsWithDaysLeft(int days) throws IOException {
        Files.write(file, fileOf(certificate(quoter, days)));
        assertThat(aSecondLater()).isPresent();
        return certificates.warnings();
    }

    private void assertIgnored(byte[] content, String why) throws IOException {
        Files.write(file, content);
        assertThat(aSecondLater()).contains(good);
        assertThat(certificates.warnings()).singleElement().asString().contains(file.toString(), why);
    }

    private Optional<Envelope> aSecondLater() {
        nanos.addAndGet(1_000_000_000);
        return certificates.of(AttestationKey.parse(quoter.attestationKey()).machine(), Role.WEB);
    }

    private static byte[] fileOf(Envelope envelope) {
        return new CertificateFile(ISSUER.publicKey(), List.of(envelope)).toBytes();
    }

    /** One of a hundred days. */
    private static Envelope certificate(Quoter of, int daysLeft) {
        Instant end = NOW.plus(Duration.ofDays(daysLeft));
        AttestationKey key = AttestationKey.parse(of.attestationKey());
        List<String> origins = List.of("https://shop.example");
        return new MachineCertificate(
                        "web-3", Role.WEB, key, "tpm", "shop", origins, end.minus(Duration.ofDays(100)), end)
                .signedBy(ISSUER);
    }
}
