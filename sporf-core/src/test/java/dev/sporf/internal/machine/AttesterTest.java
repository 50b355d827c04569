package dev.sporf.internal.machine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.ImaLog;
import dev.sporf.internal.machine.root.SoftwareKey;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttesterTest {
    private static final byte[] PAYLOAD = {1, 2, 3};

    private final RunId run = RunId.random();
    private final ApplicationLog application = new ApplicationLog();

    @Test
    void readsTheApplicationHeadBeforeTheQuoteAndTheImaListAfterIt(@TempDir Path folder) throws IOException {
        Path list = Files.createFile(folder.resolve("list"));
        application.measure("early", PAYLOAD);
        Hash head = application.snapshot().head();

        try (ImaLog ima = requireNonNull(ImaLog.open(list.toString(), false, folder))) {
            Attester attester = new Attester(new BusyHost(list), application, ima);
            Attestation attestation = attester.attest(run, "label", PAYLOAD);

            assertThat(attestation.log(LogName.APPLICATION).count()).isEqualTo(1);
            assertThat(attestation.applicationHead()).isEqualTo(head);
            assertThat(QuoteInfo.parse(attestation.quote().attest())
                            .qualifyingData()
                            .toArray())
                    .isEqualTo(Attestation.qualifyingData("label", run, head, PAYLOAD)
                            .bytes());
            assertThat(attestation.count(LogName.IMA)).hasValue(1);
            assertThat(attestation.machine())
                    .isEqualTo(Sha256.of(attester.attestationKey().toArray()));
            assertThat(attester.logs().get(LogName.IMA).count()).isEqualTo(2);
        }
    }

    @Test
    void aHostWithoutImaAttestsNoSuchLog(@TempDir Path folder) throws IOException {
        Attester attester = new Attester(new BusyHost(Files.createFile(folder.resolve("list"))), application, null);

        assertThat(attester.attest(run, "label", PAYLOAD).count(LogName.IMA)).isEmpty();
        assertThat(attester.logs().get(LogName.IMA).count()).isZero();
    }

    /** Both logs grow while this quotes. */
    private final class BusyHost implements Quoter {
        private final Path list;

        BusyHost(Path list) {
            this.list = list;
        }

        @Override
        public Bytes attestationKey() {
            return Bytes.of(new byte[] {9});
        }

        @Override
        public Quote quote(Hash qualifyingData) throws IOException {
            LogEntry quoted = LogEntry.of("quoted", Hash.ZERO);
            Files.write(list, quoted.bytes(), StandardOpenOption.APPEND);
            Files.write(list, LogEntry.of("later", Hash.ZERO).bytes(), StandardOpenOption.APPEND);
            application.measure("late", PAYLOAD);
            return SoftwareKey.generate()
                    .quote(qualifyingData, new TreeMap<>(Map.of(10, quoted.extend(Hash.ZERO))), 0, 0);
        }
    }
}
