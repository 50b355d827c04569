package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.internal.policy.ListedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnifiedImageTest {
    private static final Path STUB = Path.of("/usr/lib/systemd/boot/efi/linuxx64.efi.stub");
    private static final Path MEASURE = Path.of("/usr/lib/systemd/systemd-measure");

    @Test
    void systemdMeasureAgreesOnAnImageWithDebiansStub(@TempDir Path folder) throws Exception {
        Programs.assume(
                Files.exists(STUB) && Files.exists(MEASURE), "install the packages systemd and systemd-boot-efi");
        List<String> build =
                new ArrayList<>(List.of(Programs.require("objcopy", "binutils").toString()));
        List<String> measure = new ArrayList<>(List.of(MEASURE.toString(), "calculate", "--bank=sha256", "--phase=:"));
        Programs.assume(
                new String(Files.readAllBytes(STUB), ISO_8859_1).contains("systemd-stub 252"),
                "install the stub of Debian 12");
        int address = 0x100000;
        for (String name : List.of("dtb", "initrd", "splash", "cmdline", "osrel", "linux")) {
            Files.write(folder.resolve(name), name.equals("linux") ? PeImageTest.program(1) : name.getBytes(UTF_8));
            build.addAll(List.of(
                    "--add-section", "." + name + "=" + name, "--change-section-vma", "." + name + "=" + address));
            measure.add("--" + name + "=" + name);
            address += 0x1000;
        }
        build.addAll(List.of(STUB.toString(), "uki.efi"));
        assertThat(Programs.run(folder, build).exit()).isZero();

        ListedImage image =
                UnifiedImage.read(Files.readAllBytes(folder.resolve("uki.efi"))).measurements();

        assertThat(Programs.run(folder, measure).out())
                .contains("11:sha256=" + image.pcrs().get(11).iterator().next());
        assertThat(image.kernel()).contains(new PeImage(PeImageTest.program(1)).authenticode());
    }

    @Test
    void pcr9IsWhatARealKernelMeasured() {
        String commandLine = "console=ttyS0 quiet panic=-1 mitigations=off lockdown=confidentiality"
                + " roothash=27e871554fe0adc9377a3f7f5a0011159b11c2817f89856c283580a12c93af8b hashoffset=22069248";
        Hash initrd = Hash.parse("96b79fa93fcc786994e93ac59b699da81cbfd7fc05bedb7747584b416681c303");

        Set<Hash> before = pcr(TestImage.of("252", commandLine), 9);

        assertThat(before.stream().map(value -> BootLog.extend(value, initrd).hex()))
                .containsExactly("d9a9536c17b43f5da2d9d0f286c7e176bdbc9117d18dabef29baa627016fbd98");
        assertThat(pcr(TestImage.of("252", commandLine).with(".initrd", "x"), 9))
                .containsExactly(BootLog.extend(before.iterator().next(), Sha256.of(new byte[] {'x'})));
        assertThat(pcr(TestImage.of("252", commandLine + "\n"), 9)).containsAll(before);
    }

    @ParameterizedTest
    @CsvSource({"252.39-1~deb12u2, .linux kernel .cmdline ro", "254, .linux kernel .cmdline ro .uname 6.1 .sbat sbat"})
    void sectionsAreMeasuredInTheStubsOrder(String stub, String measured) {
        Hash expected = Hash.ZERO;
        for (String word : measured.split(" ", -1)) {
            expected = BootLog.extend(expected, Sha256.of((word + (word.startsWith(".") ? "\0" : "")).getBytes(UTF_8)));
        }

        assertThat(pcr(TestImage.of(stub, "ro").with(".uname", "6.1").with(".osrel", ""), 11))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {".profile", ".dtbauto", ".hwids", ".efifw", ".ucode", ".pcrsig", ".pcrpkey", ".linux", ".linux2"
            })
    void aSectionThatCannotBePredictedIsRefusedByName(String name) {
        assertRefused(TestImage.of("256", "ro").with(name, "x").bytes(), "section " + name + " ");
    }

    @Test
    void anotherStubOrAnIncompleteImageIsRefusedByName() {
        assertRefused(TestImage.of("251.4", "ro").bytes(), "systemd-stub 251.4");
        assertRefused(TestImage.of("257.9-1", "ro").bytes(), "systemd-stub 257.9-1");
        assertRefused(TestImage.of("252", "caf\u00e9").bytes(), ".cmdline");
        for (String name : List.of(".sdmagic", ".linux", ".cmdline")) {
            assertRefused(TestImage.of("252", "ro").without(name).bytes(), "no section " + name);
        }
        byte[] overlapping = TestImage.of("252", "ro").bytes();
        System.arraycopy(overlapping, TestImage.row(2) + 12, overlapping, TestImage.row(3) + 12, 4);
        assertRefused(overlapping, "overlaps");
    }

    @Test
    void aChangedByteIsRefusedOrChangesPcr4() {
        byte[] good = TestImage.of("254", "ro").with(".initrd", "initrd").bytes();
        Hash uki = UnifiedImage.read(good).measurements().uki();
        Random random = new Random(20);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = good.clone();
            int at = random.nextInt(random.nextBoolean() ? TestImage.row(5) : bytes.length);
            bytes[at] ^= (byte) (1 + random.nextInt(255));
            boolean isUnhashed = (at >= 152 && at < 156) || (at >= 232 && at < 236);
            try {
                assertThat(UnifiedImage.read(bytes).measurements().uki().equals(uki))
                        .as("byte %d", at)
                        .isEqualTo(isUnhashed);
            } catch (MalformedException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 2500);
    }

    private static Set<Hash> pcr(TestImage image, int index) {
        return UnifiedImage.read(image.bytes()).measurements().pcrs().get(index);
    }

    private static void assertRefused(byte[] image, String words) {
        assertThatThrownBy(() -> UnifiedImage.read(image))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(words);
    }
}
