package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.VerifiedStream;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;

/** {@code sporf.store=redis}, on a real Redis. The tests that damage it come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class RedisTest {
    private static final int CLIENTS = 4;
    private static final int BATCH = 8;
    private static final int MAX_BATCHES = 2000;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    static Path directory;

    private static ThreeNodes fleet;
    private static Policy policy;

    @BeforeAll
    static void start() throws Exception {
        fleet = new ThreeNodes(directory);
        fleet.start();
        policy = fleet.policy();
    }

    @AfterAll
    static void stop() throws Exception {
        fleet.close();
    }

    @Test
    @Order(1)
    void aRollingRestartUnderLoadSealsEveryResponse() throws Exception {
        Queue<VerifiedResponse> sealed = new ConcurrentLinkedQueue<>();
        AtomicBoolean running = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        List<Future<Integer>> clients = new ArrayList<>();
        try {
            for (int i = 0; i < CLIENTS; i++) {
                clients.add(threads.submit(() -> load(running, sealed)));
            }
            awaitMore(sealed, clients);
            for (int i = 0; i < ThreeNodes.SIZE; i++) {
                fleet.node(i).close();
                awaitMore(sealed, clients);
                fleet.start(i);
                awaitMore(sealed, clients);
            }
        } finally {
            running.set(false);
            threads.shutdown();
        }

        int sent = 0;
        for (Future<Integer> client : clients) {
            sent += client.get();
        }
        assertThat(sealed).hasSize(sent).allMatch(answer -> answer.state() == State.SEALED && answer.status() == 200);
        assertThat(sealed.stream().map(VerifiedResponse::machine).distinct()).hasSize(ThreeNodes.SIZE);
    }

    @Test
    @Order(2)
    void eventsAndStaticFilesAreSealedWhicheverNodeIsAsked() throws Exception {
        for (int i = 0; i < ThreeNodes.SIZE; i++) {
            // A new client has no logs yet, and each of its requests goes to the next node.
            assertThat(SporfClient.of(policy)
                            .send(request("/sporf/v1/sporf.js"))
                            .state())
                    .isEqualTo(State.SEALED);
            try (VerifiedStream stream = SporfClient.of(policy).subscribe(request("/events"))) {
                assertThat(stream.next().orElseThrow().awaitSeal().data()).isEqualTo("first");
            }
        }
    }

    @Test
    @Order(3)
    void othersAnswerForANodeThatHasStoppedAndEverythingExpires() throws Exception {
        RunningApp signer = fleet.node(0);
        String seal = signer.sign();
        Epoch epoch = signer.identity().epoch();
        Attestation web = epoch.attestation();
        Attestation time = epoch.time().attestation();
        String ima = "/sporf/v1/measurements/" + web.run() + "/ima?from=0&to=1";
        String imaEntries = signer.get(ima).body();
        String boot = ima.replace("/ima?", "/boot?");
        assertThat(signer.get(boot).body()).contains("kernel_cmdline");
        signer.context().getBean(Sporf.class).stop();

        for (String resource : List.of(seal, "/sporf/v1/keys/" + web.run() + ".0", applicationLog(web), boot)) {
            assertThat(fleet.node(1).get(resource).body())
                    .isEqualTo(signer.get(resource).body());
        }
        assertThat(fleet.node(2).get(ima).body()).isEqualTo(imaEntries);
        try (RunningApp withOwnTime = RunningApp.start(
                directory,
                "spring.autoconfigure.exclude=",
                "sporf.store=redis",
                fleet.redis().property())) {
            assertThat(withOwnTime.get(applicationLog(time)).body())
                    .isEqualTo(signer.get(applicationLog(time)).body());
        }
        assertThat(fleet.redis().command("INFO", "keyspace"))
                .anyMatch(line -> line.matches("db0:keys=(\\d+),expires=\\1,.*"));
    }

    @Test
    @Order(4)
    void garbageGivesNoPass() throws Exception {
        String head =
                "sporf:1:{" + fleet.node(0).identity().epoch().attestation().run() + "}:head";
        String keyProof = "/sporf/v1/keys/"
                + fleet.node(0).identity().epoch().attestation().run() + ".0";
        fleet.redis().command("SET", head, "rubbish");
        await().until(() -> fleet.node(1).get(keyProof).body().contains("is damaged"));

        // Well-formed entries of a log, which only a verifier can find wrong.
        String log =
                "sporf:1:{" + fleet.node(1).identity().epoch().attestation().run() + "}:ima:0";
        fleet.redis().command("SETRANGE", log, "55", "forged");
        List<String> verdicts = new ArrayList<>();
        for (int i = 0; i < 12 && verdicts.isEmpty(); i++) {
            try {
                SporfClient.of(policy).send(request("/signed"));
            } catch (VerificationException e) {
                verdicts.add(e.verdict().toString());
            }
        }
        assertThat(verdicts).singleElement().asString().contains("log-mismatch");
    }

    @Test
    @Order(5)
    void nodesSignThroughAnOutageAndCatchUp() throws Exception {
        RunningApp signer = fleet.node(1);
        RunningApp other = fleet.node(2);
        fleet.redis().stop();

        String seal = signer.sign();
        assertThat(signer.get(seal).statusCode()).isEqualTo(200);
        await().atMost(PATIENCE).until(() -> other.status().storeTrouble().isPresent());
        Health health = other.context().getBean(HealthIndicator.class).health();
        assertThat(health.getStatus()).isEqualTo(Status.UP);
        assertThat(health.getDetails()).containsEntry("store", "redis").containsKey("storeTrouble");
        assertThat(other.get(seal).statusCode()).isEqualTo(503);

        fleet.redis().restart();
        await().atMost(PATIENCE).until(() -> other.get(seal).statusCode() == 200);
        await().atMost(PATIENCE).until(() -> signer.status().storeTrouble().isEmpty());
        assertThat(other.get(applicationLog(signer.identity().epoch().attestation()))
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void withoutAConnectionFactoryStartUpSaysWhatToAdd() {
        assertThatThrownBy(() -> RunningApp.start(directory, "sporf.store=redis"))
                .rootCause()
                .hasMessageContainingAll("RedisConnectionFactory", "spring-boot-starter-data-redis");
    }

    /** Seals are asked for a batch later, so that some are asked for after their node has gone. */
    private static int load(AtomicBoolean running, Queue<VerifiedResponse> sealed) throws VerificationException {
        SporfClient client = SporfClient.of(policy);
        int sent = 0;
        for (int round = 0; round < MAX_BATCHES && running.get(); round++) {
            List<VerifiedResponse> batch = new ArrayList<>();
            for (; batch.size() < BATCH; sent++) {
                batch.add(client.send(request("/signed")));
            }
            for (VerifiedResponse response : batch) {
                sealed.add(response.awaitSeal());
            }
        }
        return sent;
    }

    private static void awaitMore(Queue<VerifiedResponse> sealed, List<Future<Integer>> clients) {
        int enough = sealed.size() + CLIENTS * BATCH;
        await().atMost(PATIENCE)
                .until(() -> sealed.size() >= enough || clients.stream().anyMatch(Future::isDone));
    }

    private static String applicationLog(Attestation of) {
        return "/sporf/v1/measurements/" + of.run() + "/application?from=0&to="
                + of.log(LogName.APPLICATION).count();
    }

    private static HttpRequest request(String target) {
        return HttpRequest.newBuilder(fleet.url(target)).build();
    }
}
