package dev.sporf.verifier.faults;

import static dev.sporf.verifier.faults.Trial.soon;
import static dev.sporf.verifier.faults.Trial.withFate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SporfSettings;
import dev.sporf.testing.TestServer;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.faults.Call.Fate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TimeFaultsTest {
    private static final String CAUSE = "sporf.time.url";

    @TempDir
    Path directory;

    private Trial trial;
    private TestServer server;
    private TimeServer time;

    @AfterEach
    void end() throws Exception {
        Trial.closeAll(trial, server, time);
    }

    @Test
    void theTimeServerIsDown() throws Exception {
        URI url = startTimeServer(0);
        begin(Trial.impatient(directory).timeUrl(url));

        time.close();
        trial.awaitOutage(server, CAUSE);

        startTimeServer(url.getPort());
        trial.recover();
    }

    @Test
    void theTimeServerIsSlow() throws Exception {
        outlast(TimeRelay::hold);
    }

    @Test
    void theTimeServerAnswersRubbish() throws Exception {
        outlast(TimeRelay::spoil);
    }

    @Test
    void theWallClockJumpsAhead() throws Exception {
        AtomicReference<Duration> error = beginWithAClockThatErrs();

        error.set(Duration.ofHours(1));
        Trial.awaitWarning(server, "The wall clock jumped ahead by 3600 s");
        int signed = trial.load().signatures().size();
        soon().until(() -> trial.load().signatures().size() > signed + 10);
        error.set(Duration.ZERO);

        assertThat(withFate(Fate.REFUSED, trial.recover())).isEmpty();
        assertThat(trial.load().signatures())
                .noneMatch(signature -> signature.created().isAfter(Instant.now()));
    }

    @Test
    void theWallClockJumpsBack() throws Exception {
        AtomicReference<Duration> error = beginWithAClockThatErrs();

        error.set(Duration.ofHours(-1));
        Trial.awaitWarning(server, "The attested time stepped back by 3600 s");
        soon().until(() -> trial.load().signatures().stream()
                .anyMatch(signature -> Duration.between(Instant.now(), signature.created())
                                .abs()
                                .toMinutes()
                        > 50));

        error.set(Duration.ZERO);
        assertThat(withFate(Fate.REJECTED, trial.recover(Fate.REJECTED)))
                .isNotEmpty()
                .allMatch(call -> call.detail().startsWith("stale"));
    }

    private AtomicReference<Duration> beginWithAClockThatErrs() throws Exception {
        AtomicReference<Duration> error = new AtomicReference<>(Duration.ZERO);
        InstantSource clock = () -> Instant.now().plus(error.get());
        begin(TestServer.settings(directory).clock(clock.withZone(ZoneOffset.UTC)));
        return error;
    }

    private void outlast(Consumer<TimeRelay> fault) throws Exception {
        try (TimeRelay relay = new TimeRelay(startTimeServer(0))) {
            begin(Trial.impatient(directory).timeUrl(relay.url()));

            fault.accept(relay);
            trial.awaitOutage(server, CAUSE);

            relay.mend();
            trial.recover();
        }
    }

    private URI startTimeServer(int port) throws IOException {
        time = TimeServer.start(port, null, directory.resolve("time"));
        return time.url();
    }

    private void begin(SporfSettings.Builder settings) throws Exception {
        server = Trial.serve(directory, settings);
        trial = Trial.begin(directory, server.url(""));
    }
}
