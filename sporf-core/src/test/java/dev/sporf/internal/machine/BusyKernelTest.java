package dev.sporf.internal.machine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.ImaLog;
import dev.sporf.internal.machine.measurement.ImaMismatchException;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.testing.TestKernel;
import dev.sporf.testing.TpmRelay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PCR 10 moves between any two commands, so no reading of it is ever the value that was quoted. */
class BusyKernelTest {
    private static final int CC_PCR_READ = 0x17E;

    private final TestKernel kernel;
    private final TpmRelay chip;
    private final RootOfTrust root;
    private final ImaLog list;
    private final Attester attester;

    BusyKernelTest(@TempDir Path directory) throws IOException {
        kernel = TestKernel.boot(directory);
        kernel.beBusy();
        chip = kernel.relay();
        root = RootOfTrust.open(kernel.device(), directory);
        list = requireNonNull(ImaLog.open(kernel.list().toString(), false, directory));
        attester = new Attester(root.quoter(Role.WEB), new ApplicationLog(), list);
    }

    @AfterEach
    void stop() throws IOException {
        try (kernel;
                root) {
            list.close();
        }
    }

    @Test
    void everyQuoteSucceedsAtItsFirstTryAndReadsNoPcr() throws IOException {
        int before = chip.commands();
        for (int i = 0; i < 10; i++) {
            assertFirstTryReplays();
        }
        assertThat(chip.commands() - before).isEqualTo(30);
    }

    @Test
    void alsoAfterAnotherPcrHasMovedAndAfterAReboot() throws IOException {
        assertFirstTryReplays();
        kernel.extend(11, Hash.ZERO);
        assertFirstTryReplays();
        kernel.reboot(List.of());
        assertFirstTryReplays();
        assertThat(attester.resets()).isEqualTo(1);
    }

    @Test
    void alsoWhenTheListLags() throws IOException {
        kernel.lag();
        // The PCRs are read only once the list has been searched in vain.
        chip.behave((command, tpm) -> {
            if (TpmRelay.codeOf(command) == CC_PCR_READ) {
                kernel.catchUp();
            }
            return tpm.answer(command);
        });
        assertFirstTryReplays();
    }

    @Test
    void alsoWhenTheListLeadsByMoreThanIsRemembered() throws IOException {
        Encoder burst = new Encoder();
        for (int i = 0; i < 70_000; i++) {
            burst.raw(TestKernel.entry("/srv/later").bytes());
        }
        chip.behave((command, tpm) -> {
            if (chip.quotes() == 1) {
                Files.write(kernel.list(), burst.toArray(), StandardOpenOption.APPEND);
            }
            return tpm.answer(command);
        });
        assertFirstTryReplays();
    }

    @Test
    void withoutAListPcr10IsLeftOut() throws IOException {
        Attestation attestation = attest(new Attester(root.quoter(Role.TIME), new ApplicationLog(), null));

        assertThat(attestation.quote().pcrs()).hasSize(15).doesNotContainKey(LogEntry.IMA_PCR);
        assertThat(chip.quotes()).isEqualTo(1);
    }

    @Test
    void aListThatDoesNotMatchIsBlamedAfterOneQuote() throws IOException {
        kernel.extendWithoutListing();

        assertThatThrownBy(() -> attest(attester)).isInstanceOf(ImaMismatchException.class);
        assertThat(chip.quotes()).isEqualTo(1);
    }

    private void assertFirstTryReplays() throws IOException {
        int before = chip.quotes();
        Attestation attestation = attest(attester);

        assertThat(chip.quotes()).isEqualTo(before + 1);
        LogReader entries = new LogReader(Files.readAllBytes(kernel.list()));
        Hash head = Hash.ZERO;
        for (long i = attestation.count(LogName.IMA).orElseThrow(); i > 0; i--) {
            head = entries.next().extend(head);
        }
        assertThat(attestation.quote().pcrs()).containsEntry(LogEntry.IMA_PCR, head);
    }

    private static Attestation attest(Attester attester) throws IOException {
        Attestation attestation = attester.attest(RunId.random(), "label", new byte[0]);
        assertThat(QuoteInfo.digestOf(attestation.quote().pcrs()))
                .isEqualTo(QuoteInfo.parse(attestation.quote().attest()).pcrDigest());
        return attestation;
    }
}
