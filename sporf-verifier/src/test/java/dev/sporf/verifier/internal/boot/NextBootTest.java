package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot.Event;
import org.junit.jupiter.api.Test;

class NextBootTest {
    private static final byte[] KERNEL = PeImageTest.program(1);
    private static final byte[] INITRD = {1};

    @Test
    void theKernelsOwnMeasurementsAreFollowed() {
        AllowedBoot boot = updated("gdc-host");

        assertThat(boot.name()).isEqualTo("vmlinuz-7");
        assertThat(boot.events(8))
                .extracting(Event::digest)
                .containsExactly(
                        Sha256.of("linux /vmlinuz-7 ro quiet".getBytes(UTF_8)),
                        Sha256.of("/vmlinuz-7 ro quiet".getBytes(UTF_8)),
                        Sha256.of("initrd /initrd-7".getBytes(UTF_8)));
        assertThat(boot.events(9))
                .extracting(Event::digest)
                .containsExactly(
                        Sha256.of(KERNEL),
                        Sha256.of(INITRD),
                        Sha256.of("BOOT_IMAGE=/vmlinuz-7 ro quiet".getBytes(UTF_16LE)),
                        Sha256.of(INITRD));
    }

    @Test
    void soAreShimsAndRedHats() {
        AllowedBoot boot = updated("gce-rhel8");

        assertThat(boot.events(4)).hasSize(3).last().returns(new PeImage(KERNEL).authenticode(), Event::digest);
        assertThat(boot.events(8).get(0).digest())
                .isEqualTo(Sha256.of("linux (hd0,gpt2)/boot/vmlinuz-7 ro quiet\0".getBytes(UTF_8)));
    }

    @Test
    void aKernelCannotPassAsOneOfGrubsFiles() {
        NextBoot next = new NextBoot(LoggedBoot.of(TestBoot.PLAIN.log()));

        assertThatThrownBy(() -> next.allowSetting("grub.cfg", KERNEL)).hasMessageContaining("only text");
    }

    private static AllowedBoot updated(String host) {
        NextBoot next = new NextBoot(LoggedBoot.of(TestBoot.of("public/eventlog-" + host)));
        next.useKernel("vmlinuz-7", KERNEL);
        next.useInitrd("initrd-7", INITRD);
        next.useOptions(" ro  quiet");
        return next.build();
    }
}
