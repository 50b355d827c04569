package dev.sporf.verifier.faults;

import static dev.sporf.verifier.faults.Trial.soon;
import static dev.sporf.verifier.faults.Trial.withFate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmRelay;
import dev.sporf.verifier.faults.Call.Fate;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TpmFaultsTest {
    private static final int RC_FAILURE = 0x101;
    private static final int RC_RETRY = 0x922;
    private static final int SECURE_BOOT_PCR = 7;

    @TempDir
    Path directory;

    private Trial trial;
    private TestServer server;
    private Swtpm tpm;
    private TpmRelay relay;

    @BeforeEach
    void begin() throws Exception {
        tpm = Swtpm.start(directory.resolve("tpm"));
        tpm.extend(SECURE_BOOT_PCR, Hash.ZERO);
        relay = tpm.relay();
        server = Trial.serve(directory, Trial.impatient(directory).tpmDevice(relay.device()));
        trial = Trial.begin(directory, server.url(""));
    }

    @AfterEach
    void end() throws Exception {
        Trial.closeAll(trial, server, tpm);
    }

    @Test
    void itHangs() throws Exception {
        relay.hold();
        soon().until(relay::isHolding);
        awaitOutageWithoutSeals("The TPM has not answered");

        relay.release();
        trial.recover();
    }

    @Test
    void itErrs() throws Exception {
        relay.refuseQuotes(1_000, RC_FAILURE);
        Trial.awaitStatus(server, status -> status.quoteTrouble().isPresent());
        awaitOutageWithoutSeals("response code 0x101");

        relay.stopRefusing();
        trial.recover();
        assertThat(TpmTools.loadedHandles(tpm)).isEmpty();
    }

    @Test
    void itIsBusy() throws Exception {
        relay.refuseQuotes(3, RC_RETRY);
        trial.awaitNext(Fate.SEALED);
        assertThat(server.sporf().status().quoteTrouble()).isEmpty();

        relay.refuseQuotes(1_000, RC_RETRY);
        trial.awaitOutage(server, "response code 0x922");

        relay.stopRefusing();
        trial.recover();
        assertThat(TpmTools.loadedHandles(tpm)).isEmpty();
    }

    @Test
    void itDisappears() throws Exception {
        String firstRun = trial.load().signatures().get(0).run();
        tpm.stop();
        Instant gone = Instant.now();
        trial.awaitOutage(server, "The TPM gave no quote");

        reboot();
        List<Call> calls = trial.recover(Fate.UNAVAILABLE);
        assertThat(withFate(Fate.SEALED, calls))
                .filteredOn(call -> call.sent().isAfter(gone))
                .noneMatch(call -> call.run().equals(firstRun));
        assertThat(withFate(Fate.UNAVAILABLE, calls))
                .isNotEmpty()
                .allMatch(call -> call.run().equals(firstRun) && call.detail().contains("answered 410"));
    }

    @Test
    void itRestartsWithNewPcrs() throws Exception {
        String firstRun = trial.load().signatures().get(0).run();
        tpm.restart();
        trial.awaitNext(Fate.REJECTED);
        Trial.awaitWarning(server, "The TPM was reset");
        assertThat(trial.load().calls())
                .filteredOn(Call::provisional)
                .allMatch(call -> call.run().equals(firstRun));

        reboot();
        assertThat(withFate(Fate.REJECTED, trial.recover(Fate.UNAVAILABLE, Fate.REJECTED)))
                .allMatch(call -> call.detail().startsWith("pcr-not-allowed"));
    }

    private void awaitOutageWithoutSeals(String cause) {
        Instant failing = Instant.now();
        trial.awaitOutage(server, cause);
        assertThat(withFate(Fate.SEALED, trial.load().calls()))
                .noneMatch(call -> call.sent().isAfter(failing));
    }

    /** Into the enrolled state. Until it has got there, no quote reaches the server. */
    private void reboot() throws Exception {
        relay.refuseQuotes(1_000, RC_FAILURE);
        tpm.restart();
        tpm.extend(SECURE_BOOT_PCR, Hash.ZERO);
        relay.stopRefusing();
    }
}
