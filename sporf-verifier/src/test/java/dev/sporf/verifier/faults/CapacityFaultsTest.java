package dev.sporf.verifier.faults;

import static dev.sporf.verifier.faults.Trial.soon;
import static dev.sporf.verifier.faults.Trial.withFate;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sporf.PuzzleMode;
import dev.sporf.PuzzleSettings;
import dev.sporf.SporfSettings;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmRelay;
import dev.sporf.verifier.faults.Call.Fate;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pool, the places to wait and the proofs' memory each run out. */
@Tag("slow")
class CapacityFaultsTest {
    private static final int CROWD = 10_000;
    private static final int PLACES = 1_000;

    @TempDir
    Path directory;

    private Trial trial;
    private TestServer server;
    private Swtpm tpm;
    private TpmRelay relay;

    @AfterEach
    void end() throws Exception {
        Trial.closeAll(trial, server, tpm);
    }

    @Test
    void aWorkerDies() throws Exception {
        begin(TestServer.settings(directory).poolSize(8));
        long madeInLine = server.sporf().status().keysMadeInLine();

        WorkerFault fault = new WorkerFault(server.sporf());
        Trial.awaitWarning(server, "A key worker died of java.lang.OutOfMemoryError: for the test");
        Trial.awaitStatus(server, status -> status.keysMadeInLine() > madeInLine + 5);

        fault.mend();
        Trial.awaitStatus(
                server,
                status -> status.poolAvailable() > 0 && status.warnings().isEmpty());
        assertThat(withFate(Fate.REFUSED, trial.recover())).isEmpty();
    }

    @Test
    void clientsVanishWhileTheyWaitForSeals() throws Exception {
        beginAndHoldAQuote(TestServer.settings(directory));
        try (Crowd crowd = new Crowd(server)) {
            crowd.growTo(200);
            crowd.vanish();
        }

        relay.release();
        trial.recover();
        Trial.awaitStatus(server, status -> status.waitingForSeal() == 0);
    }

    @Test
    void tenThousandTryToWaitAtOnce() throws Exception {
        long files = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                .getMaxFileDescriptorCount();
        Programs.assume(files >= 16_384, "Too few files may be open: run ulimit -n 16384");
        PuzzleSettings unguarded = PuzzleSettings.builder().mode(PuzzleMode.OFF).build();
        beginAndHoldAQuote(TestServer.settings(directory)
                .puzzles(unguarded)
                .maxWaiting(PLACES)
                .maxStaleness(Duration.ofMinutes(1)));
        try (Crowd crowd = new Crowd(server)) {
            crowd.growTo(CROWD);
            Trial.awaitWarning(server, "sporf.proofs.max-waiting");

            relay.release();
            Map<Integer, Integer> answers = crowd.answers();
            assertThat(answers).containsOnlyKeys(200, 503);
            assertThat(answers.get(200)).isBetween(PLACES - 1, PLACES + 50);
        }

        assertThat(withFate(Fate.REFUSED, trial.recover())).isEmpty();
        Trial.awaitStatus(server, status -> status.waitingForSeal() == 0);
    }

    @Test
    void moreResponsesArriveThanRetentionCanHold() throws Exception {
        beginAndHoldAQuote(TestServer.settings(directory).maxProofMemory(1024));
        long signed = server.sporf().status().signedResponses();

        IntStream.range(0, 60).forEach(i -> trial.load().sendOne());
        Trial.awaitStatus(server, status -> status.signedResponses() >= signed + 60);
        Trial.awaitWarning(server, "sporf.proofs.max-memory");
        assertThat(server.sporf().status().retainedLeaves()).isLessThanOrEqualTo(25);

        relay.release();
        assertThat(withFate(Fate.UNAVAILABLE, trial.recover(Fate.UNAVAILABLE)))
                .isNotEmpty()
                .allMatch(call -> call.detail().contains("answered 410"));
    }

    private void beginAndHoldAQuote(SporfSettings.Builder settings) throws Exception {
        tpm = Swtpm.start(directory.resolve("tpm"));
        relay = tpm.relay();
        begin(settings.tpmDevice(relay.device()));
        relay.hold();
        soon().until(relay::isHolding);
    }

    private void begin(SporfSettings.Builder settings) throws Exception {
        server = Trial.serve(directory, settings);
        trial = Trial.begin(directory, server.url(""));
    }
}
