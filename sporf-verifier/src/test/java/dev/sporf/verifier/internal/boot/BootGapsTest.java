package dev.sporf.verifier.internal.boot;

import static dev.sporf.testing.TestBoot.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.testing.TestBoot;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BootGapsTest {
    @ParameterizedTest
    @ValueSource(strings = {"root=UUID=1 ro", "root=LABEL=a", "root=/dev/mapper/a-b", "root=/dev/sda1 root=UUID=1"})
    void aRootThatNeedsTheInitrdLeavesNoGap(String options) {
        assertThat(gap(PLAIN.withOptions(options).log())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"root=PARTUUID=1 ro", "root=/dev/sda1", "root=8:1 ro", "root=UUID=1 root=/dev/vda"})
    void anyOtherRootNeedsTheKernelsWordForItsInitrd(String options) {
        BootLog log = PLAIN.withOptions(options).log();

        assertThat(gap(log)).contains("root=UUID=");
        assertThat(gap(plus(log, TestBoot.event(9, "initrd", "Linux initrd")))).isEmpty();
    }

    @Test
    void grubThatStopsMeasuringShowsNoCommandLine() {
        assertThat(gap(plus(upTo("grub_cmd: linux"), TestBoot.command("rmmod tpm"))))
                .contains("command line");
    }

    @Test
    void optionsInPcr12AloneCouldHaveBeenAppended() {
        BootLog image = plus(upTo("grub_cmd: linux"), TestBoot.event(11, "kernel", ".linux"));
        BootLog withOptions = plus(image, TestBoot.event(12, "lockdown", "lockdown"));

        assertThat(gap(image)).isEmpty();
        assertThat(gap(withOptions)).contains("command line");
        assertThat(gap(plus(withOptions, TestBoot.event(9, "lockdown", BootEvent.LOAD_OPTIONS))))
                .isEmpty();
    }

    @Test
    void aLoaderThatMeasuresNothingShowsNoInitrd() {
        assertThat(gap(upTo("/boot/grub/grub.cfg"))).contains("does not show its initrd");
    }

    @ParameterizedTest
    @ValueSource(strings = {"public/eventlog-gce-rhel8", "captured/uki-verity/plain"})
    void realBootsHaveNone(String host) {
        assertThat(gap(TestBoot.of(host))).isEmpty();
    }

    private static String gap(BootLog log) {
        return BootGaps.of(LoggedBoot.of(log)).orElse("");
    }

    private static BootLog upTo(String start) {
        return new BootLog(
                0,
                PLAIN.log().events().stream()
                        .takeWhile(event -> !event.description().startsWith(start))
                        .toList());
    }

    private static BootLog plus(BootLog log, BootEvent event) {
        List<BootEvent> events = new ArrayList<>(log.events());
        events.add(event);
        return log.withEvents(events);
    }
}
