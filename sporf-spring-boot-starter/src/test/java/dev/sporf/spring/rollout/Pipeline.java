package dev.sporf.spring.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The operator's side: the verifier's jar, and the step that gives every node what it has signed. */
final class Pipeline implements AutoCloseable {
    private final Path directory;
    private final List<Node> nodes;
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

    Pipeline(Path directory, List<Node> nodes) {
        this.directory = directory;
        this.nodes = nodes;
    }

    static List<String> command(String line) {
        String[] words = line.split(" ", -1);
        return Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", words);
    }

    /** Returns its standard output. */
    String run(String line) throws IOException, InterruptedException {
        Programs.Result result = Programs.run(directory, command(line));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    /** Runs a command that signs, has the nodes serve the result, and returns its sequence. */
    synchronized long publish(String line) throws IOException, InterruptedException {
        run(line + " --policy policy.json --key shop.key -o signed.json");
        Path signed = directory.resolve("signed.json");
        for (Node node : nodes) {
            node.serve(signed);
        }
        return PolicyTerm.read(PolicyEnvelope.read(Files.readAllBytes(signed)).payload())
                .sequence();
    }

    /** Signs again, as a scheduler would, so that a short-lived policy never runs out. */
    void keepRenewing(String life) {
        Runnable renewal = () -> {
            try {
                publish("policy sign --expires " + life);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        var unused = scheduler.scheduleWithFixedDelay(renewal, 10, 10, TimeUnit.SECONDS);
    }

    @Override
    public void close() throws InterruptedException {
        scheduler.shutdown();
        scheduler.awaitTermination(1, TimeUnit.MINUTES);
    }
}
