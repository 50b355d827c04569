package dev.sporf.spring.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The operator's side: the verifier's jar, and the step that gives every node what it has signed. */
final class Pipeline implements AutoCloseable {
    /** Leaves room for the renewals. */
    private static final long SEQUENCES_A_BUILD = 1000;

    private final Path directory;
    private final List<Node> nodes;
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private long builds;
    private long sequence;
    private String policy;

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
    long publish(String line) throws IOException, InterruptedException {
        long number = ++builds * SEQUENCES_A_BUILD;
        run(line + " --policy policy.json --key shop.key --sequence " + number + " -o signed.json");
        synchronized (this) {
            policy = Files.readString(directory.resolve("policy.json"));
            sequence = number;
            serve(Files.readAllBytes(directory.resolve("signed.json")));
        }
        return number;
    }

    /**
     * Keeps a short-lived policy from running out, as a scheduler would. It signs in this process, since on a busy
     * machine a JVM can take longer to start than the policy lives.
     */
    void keepRenewing(Duration life) throws IOException {
        P256PrivateKey key = P256PrivateKey.parse(Files.readString(directory.resolve("shop.key")));
        var unused = scheduler.scheduleWithFixedDelay(() -> renew(key, life), 2, 2, TimeUnit.SECONDS);
    }

    private synchronized void renew(P256PrivateKey key, Duration life) {
        Instant now = Instant.now();
        PolicyTerm term = new PolicyTerm(++sequence, now, now.plus(life));
        try {
            serve(PolicyEnvelope.unsigned(term, policy, List.of()).signedBy(key).write());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(byte[] signed) throws IOException {
        for (Node node : nodes) {
            node.serve(signed);
        }
    }

    @Override
    public void close() throws InterruptedException {
        scheduler.shutdown();
        scheduler.awaitTermination(1, TimeUnit.MINUTES);
    }
}
