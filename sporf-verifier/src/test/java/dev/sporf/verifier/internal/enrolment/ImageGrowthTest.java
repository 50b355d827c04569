package dev.sporf.verifier.internal.enrolment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.root.SoftwareKey;
import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.ListedImage;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImageGrowthTest {
    private static final Hash UKI = Sha256.of(new byte[] {2});
    private static final Hash PROGRAM = Sha256.of(new byte[] {1});

    @Test
    void whatTheFirmwareRanBeforeItsSeparatorIsThePlatforms() {
        Hash prefix = BootLog.extend(BootLog.extend(Hash.ZERO, PROGRAM), BootLog.SEPARATOR);

        assertThat(enrol(PROGRAM, BootLog.SEPARATOR).boot().imagePrefixes()).contains(List.of(prefix));
    }

    @Test
    void aProgramAfterItCouldHaveFakedTheImage() {
        assertThatThrownBy(() -> enrol(BootLog.SEPARATOR, PROGRAM)).hasMessageContaining("booted no image");
    }

    private static Baseline enrol(Hash first, Hash second) {
        BootLog log = new BootLog(
                0,
                Stream.of(first, second, UKI)
                        .map(digest -> new BootEvent(4, 1, digest, Bytes.of(new byte[0])))
                        .toList());
        Map<Integer, Set<Hash>> zeros = new TreeMap<>();
        ListedImage.PCRS.forEach(pcr -> zeros.put(pcr, Set.of(Hash.ZERO)));
        ListedImage image = new ListedImage(UKI, Optional.empty(), zeros);
        Baseline baseline = Baseline.EMPTY
                .withBoot(BootBaseline.EMPTY.plusPrefixes(List.of()))
                .withReleases(List.of(new ListedRelease(
                        "1.0", Optional.empty(), Optional.empty(), Map.of(), Map.of(), Optional.of(image))));
        Observation observed = new Observation(
                Role.WEB,
                AttestationKey.parse(SoftwareKey.generate().publicKey()),
                RootKind.TPM,
                TestBoot.pcrs(log),
                Map.of(LogName.BOOT, new Observation.Log(List.of(log.toEntry()))));
        return new ImageGrowth("web", observed, new Report()).grow(baseline, Optional.empty());
    }
}
