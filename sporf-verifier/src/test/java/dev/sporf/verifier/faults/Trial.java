package dev.sporf.verifier.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.SporfStatus;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.faults.Call.Fate;
import dev.sporf.verifier.faults.Call.Signature;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** A server under load, and what must hold whichever fault is injected. */
final class Trial implements AutoCloseable {
    private final Path directory;
    private final Policy policy;
    private final Load load;

    private Trial(Path directory, Policy policy, Load load) {
        this.directory = directory;
        this.policy = policy;
        this.load = load;
    }

    /** Settings under which an outage shows within two seconds. */
    static SporfSettings.Builder impatient(Path directory) {
        return TestServer.settings(directory).refresh(Duration.ofMillis(200)).maxStaleness(Duration.ofSeconds(2));
    }

    /** A server whose controller answers with the call's id, and writes it down where it outlasts the process. */
    static TestServer serve(Path directory, SporfSettings.Builder settings) throws IOException {
        return TestServer.start(directory, settings.build()).handle((request, response) -> {
            Files.writeString(ledgerIn(directory), request.getQueryString() + "\n", CREATE, APPEND);
            response.getWriter().print(request.getQueryString());
        });
    }

    /** Enrols the server that runs in this directory, and returns once the load's first response is sealed. */
    static Trial begin(Path directory, URI server) throws VerificationException {
        // A server that is killed comes back on another port.
        Policy policy = Policy.trustOnFirstUse(server).withAnyOrigin();
        Trial trial = new Trial(directory, policy, new Load(server, policy));
        trial.awaitNext(Fate.SEALED);
        return trial;
    }

    static ConditionFactory soon() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(2)).atMost(Duration.ofSeconds(30));
    }

    static void awaitStatus(TestServer server, Predicate<SporfStatus> condition) {
        soon().until(() -> server.sporf().status(), condition);
    }

    static void awaitWarning(TestServer server, String cause) {
        soon().until(() -> server.sporf().status().warnings().toString(), warnings -> warnings.contains(cause));
    }

    /** Closes, in order, those parts that a test got as far as opening. */
    static void closeAll(AutoCloseable... parts) throws Exception {
        for (AutoCloseable part : parts) {
            if (part != null) {
                part.close();
            }
        }
    }

    Load load() {
        return load;
    }

    /** Waits until a call that is sent from now on has this fate. */
    void awaitNext(Fate fate) {
        Instant now = Instant.now();
        soon().until(
                        () -> load.calls().stream()
                                .filter(call -> call.sent().isAfter(now))
                                .toList(),
                        calls -> !withFate(fate, calls).isEmpty());
    }

    /** Waits until the server refuses the load, and its health names this cause. */
    void awaitOutage(TestServer server, String cause) {
        soon().until(() -> server.sporf().status().whyNotSigning().orElse(""), why -> why.contains(cause));
        awaitNext(Fate.REFUSED);
    }

    /**
     * Waits for the service to recover, ends the load, and checks every call.
     *
     * @param losses what this fault may make of a call, besides sealing or refusing it
     */
    List<Call> recover(Fate... losses) throws IOException, InterruptedException, ExecutionException {
        awaitNext(Fate.SEALED);
        List<Call> calls = load.finish();
        Set<Fate> allowed = EnumSet.of(Fate.SEALED, losses);
        allowed.add(Fate.REFUSED);
        assertThat(calls).allMatch(call -> allowed.contains(call.fate()), "one of " + allowed);
        assertThat(load.signatures()).extracting(Signature::r).doesNotHaveDuplicates();
        calls.stream().filter(Call::provisional).forEach(this::assertMadeInItsTime);
        assertOnlyAnsweredCallsRan(calls);
        return calls;
    }

    static List<Call> withFate(Fate fate, List<Call> calls) {
        return calls.stream().filter(call -> call.fate() == fate).toList();
    }

    @Override
    public void close() {
        load.close();
    }

    private void assertMadeInItsTime(Call call) {
        assertThat(call.signature().orElseThrow().created())
                .isBetween(call.sent().minus(policy.maxAge()), call.ended().plus(policy.maxAge()));
    }

    private void assertOnlyAnsweredCallsRan(List<Call> calls) throws IOException {
        List<String> ran = Files.readAllLines(ledgerIn(directory));
        assertThat(withFate(Fate.REFUSED, calls)).noneMatch(call -> ran.contains(String.valueOf(call.id())));
        assertThat(withFate(Fate.SEALED, calls))
                .allMatch(call -> call.detail().equals(String.valueOf(call.id())) && ran.contains(call.detail()));
    }

    private static Path ledgerIn(Path directory) {
        return directory.resolve("ledger");
    }
}
