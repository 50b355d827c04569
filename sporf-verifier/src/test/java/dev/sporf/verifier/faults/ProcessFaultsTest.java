package dev.sporf.verifier.faults;

import static dev.sporf.verifier.faults.Trial.soon;
import static dev.sporf.verifier.faults.Trial.withFate;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmRelay;
import dev.sporf.verifier.faults.Call.Fate;
import dev.sporf.verifier.faults.Call.Signature;
import dev.sporf.verifier.faults.ChildJvm.Job;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ProcessFaultsTest {
    private static final int KILLS = 10;

    @TempDir
    Path directory;

    private Trial trial;
    private ChildJvm server;
    private Swtpm tpm;
    private TpmRelay relay;

    @BeforeEach
    void begin() throws Exception {
        tpm = Swtpm.start(directory.resolve("tpm"));
        relay = tpm.relay();
    }

    @AfterEach
    void end() throws Exception {
        Trial.closeAll(trial, server, tpm);
    }

    /** The first to die is the server. The others only open the TPM and quote, as it does, since that is quicker. */
    @Test
    void itIsKilledInMidQuoteTenTimesRunning() throws Exception {
        trial = Trial.begin(directory, startServer(Job.SERVE));
        Hash machine = machine();
        relay.hold();
        soon().until(relay::isHolding);
        int signed = trial.load().signatures().size();
        soon().until(() -> trial.load().signatures().size() > signed + 2);
        killInMidQuote(server);
        for (int kill = 2; kill <= KILLS; kill++) {
            relay.hold();
            try (ChildJvm child = new ChildJvm(Job.QUOTE, directory, relay.device())) {
                assertThat(child.report()).isEqualTo(machine.toString());
                killInMidQuote(child);
            }
        }

        trial.load().moveTo(startServer(Job.SERVE));
        List<Call> calls = trial.recover(Fate.UNAVAILABLE, Fate.UNANSWERED);
        assertThat(withFate(Fate.UNAVAILABLE, calls)).isNotEmpty();
        assertThat(TpmTools.loadedHandles(tpm)).isEmpty();
        assertThat(TpmTools.capability(tpm, "properties-variable")).contains("TPM2_PT_LOCKOUT_COUNTER: 0x0\n");
    }

    @Test
    void itIsPausedPastItsKeysLifetimes() throws Exception {
        trial = Trial.begin(directory, startServer(Job.SERVE_WITH_BRIEF_KEYS));
        server.signal("STOP");
        // The next key is quoted too, so it must retire as well.
        Instant resume = Instant.now().plus(ChildJvm.KEY_LIFETIME.multipliedBy(3));
        soon().until(() -> Instant.now().isAfter(resume));
        server.signal("CONT");

        trial.recover();
        Map<String, LongSummaryStatistics> secondsByKey = trial.load().signatures().stream()
                .collect(groupingBy(
                        Signature::keyId,
                        summarizingLong(signature -> signature.created().getEpochSecond())));
        assertThat(secondsByKey.values())
                .allMatch(seconds -> seconds.getMax() - seconds.getMin() <= ChildJvm.KEY_LIFETIME.toSeconds());
    }

    private void killInMidQuote(ChildJvm child) throws Exception {
        soon().until(relay::isHolding);
        child.kill();
        relay.release();
        soon().until(() -> !relay.isHolding());
        assertThat(TpmTools.loadedHandles(tpm))
                .as("its key, and no earlier one")
                .hasSize(1);
    }

    private URI startServer(Job job) throws IOException {
        server = new ChildJvm(job, directory, relay.device());
        return URI.create(server.report());
    }

    private Hash machine() throws IOException {
        return ProofClient.of(URI.create(server.report()), ProofCredentials.NONE)
                .identity(Deadline.after(Duration.ofMinutes(1)))
                .epoch()
                .attestation()
                .machine();
    }
}
