package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.publishing.Envelopes;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a published policy is fetched, which one is held, and what is judged again. */
@Timeout(60)
class PublishedPolicyTest extends OnLineFixture {
    private static final String PATH = "/policy.dsse.json";
    private static final HttpClient HTTP = Http.newRedirectedClient();

    private final Publishing publishing = new Publishing(Site.NOW);

    @Test
    void isFetchedOnceWhileAllPasses() throws Exception {
        publish(1);
        SporfClient client = following(policy().build());

        send(client).awaitSeal();
        publishing.pass(49);
        send(client).awaitSeal();

        assertThat(server.seen(PATH)).hasSize(1);
        assertThat(server.seen(ScriptedServer.KEYS)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"machine", "pcr", "entry", "missing", "origin", "scheme"})
    void aRejectionIsCuredByAPolicyPublishedJustNow(String fault) throws Exception {
        String honest = site.policyJson();
        switch (fault) {
            case "machine" -> site.machines.remove(site.webMachine);
            case "pcr" -> site.webBaseline.put("pcrs", Map.of("7", List.of(Host.hash("other"))));
            case "entry" -> site.webBaseline.put("application", Site.allowing("other.jar"));
            case "missing" -> site.imaBaseline.put("required", List.of("/var/absent"));
            case "origin" -> site.webMachine.put("origins", List.of("https://other.example"));
            default -> site.schemes.set(0, "other");
        }
        publish(1);
        SporfClient client = following(policy().build());
        assertThatThrownBy(() -> send(client))
                .isInstanceOf(RejectedException.class)
                .hasMessageContaining("under policy 1");

        serve(publishing.sign(honest, 2));

        assertThat(send(client).awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void aRejectedSealIsCuredToo() throws Exception {
        publish(1);
        VerifiedResponse provisional = send(following(policy().build()));
        site.web.ima.add(Host.entry("/opt/new"));
        site.imaBaseline.put("excludes", List.of("/opt/**"));
        publish(2);

        assertThat(provisional.awaitSeal().state()).isEqualTo(State.SEALED);
    }

    @Test
    void aReceiptHoldsThePolicyOfItsSealWithTheLogsThatItNeeds() throws Exception {
        JsonObject strict = site.webBaseline;
        site.webBaseline = new JsonObject();
        publish(1);
        VerifiedResponse provisional = send(following(policy().build()));
        site.webBaseline = strict;
        publish(2);
        publishing.pass(60);

        Receipt receipt = provisional.awaitSeal().receipt();

        VerifiedResponse later = Verifier.of(publishing.follower().build()).verify(receipt);
        assertThat(later.verdict().toJson()).contains("\"policySequence\":2", "\"measured\":\"kernel\"");
        assertThat(provisional.awaitSeal().verdict().toJson())
                .isEqualTo(later.verdict().toJson());
    }

    @Test
    void whatNoPolicyCuresCausesNoFetch() throws Exception {
        publish(1);
        site.web.claimedImaCount = OptionalLong.of(0);

        assertRejected(() -> send(following(policy().build())), Reason.LOG_MISMATCH);
        assertThat(server.seen(PATH)).hasSize(1);
    }

    @Test
    void whatWasDroppedStopsPassingWithinAMinuteAndNoLogIsFetchedAgain() throws Exception {
        publish(1);
        SporfClient client = following(policy().build());
        send(client).awaitSeal();
        int logs = server.seen(ScriptedServer.LOGS).size();
        site.webBaseline.put("application", Site.allowing("next.jar"));
        publish(2);

        publishing.pass(60);

        assertRejected(() -> send(client), Reason.MEASUREMENT_NOT_ALLOWED);
        assertThat(server.seen(ScriptedServer.LOGS)).hasSize(logs);
    }

    @Test
    void aPendingSealIsJudgedWithItsKeyUnderTheNewPolicy() throws Exception {
        publish(1);
        VerifiedResponse provisional = send(following(policy().build()));
        site.web.ima.add(Host.entry("/var/late")); // The seal's epoch has it, and the key's does not.
        site.imaBaseline.put("required", List.of("/var/late"));
        publish(2);
        publishing.pass(60);

        assertRejected(provisional::awaitSeal, Reason.MEASUREMENT_MISSING);
    }

    @Test
    void aPendingSealFailsWithItsKeysScheme() throws Exception {
        publish(1);
        VerifiedResponse provisional = send(following(policy().build()));
        site.schemes.set(0, "other");
        publish(2);
        publishing.pass(60);

        assertRejected(provisional::awaitSeal, Reason.SCHEME_NOT_ALLOWED);
    }

    @ParameterizedTest
    @CsvSource({"86400, 50", "20, 10"})
    void isFetchedAheadOfTimeWithNobodyWaiting(long life, long later) throws Exception {
        serve(publishing
                .sign(site.policyJson(), 1, Duration.ofSeconds(life), "A")
                .write());
        PublishedPolicy policy = policy().build();
        policy.current();
        CountDownLatch answered = new CountDownLatch(1);
        server.script(PATH, exchange -> {
            ScriptedServer.waitFor(answered);
            ScriptedServer.answer(exchange, 200, publishing.sign(site.policyJson(), 2));
        });

        publishing.pass(later);

        assertThat(policy.current().sequence()).hasValue(1L);
        answered.countDown();
        await().until(() -> policy.follower().held().orElseThrow().sequence() == 2);
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("sporf-policy")));
    }

    @Test
    void aClockThatIsSetBackDoesNotPutOffTheNextFetch() throws Exception {
        publish(1);
        PublishedPolicy policy = policy().build();
        policy.current();
        publish(2);

        publishing.pass(-3600);

        assertThat(policy.current().sequence()).hasValue(2L);
    }

    @Test
    void aFloodOfRejectionsSharesFetchesThatKeepTheirDistance() throws Exception {
        site.machines.remove(site.webMachine);
        publish(1);
        Duration pause = Duration.ofMillis(400);
        SporfClient client = following(policy().pause(pause).build());
        Callable<Object> rejected =
                Executors.callable(() -> assertRejected(() -> send(client), Reason.UNKNOWN_MACHINE));
        ExecutorService callers = Executors.newFixedThreadPool(20);
        long began = System.nanoTime();
        try {
            for (Future<Object> call : callers.invokeAll(Collections.nCopies(40, rejected))) {
                call.get();
            }
        } finally {
            callers.shutdown();
        }

        assertThat(server.seen(PATH).size()).isBetween(2, 1 + (int) ((System.nanoTime() - began) / pause.toNanos()));
    }

    @ParameterizedTest
    @CsvSource({"4, A, lower-sequence", "5, A, reused-sequence", "6, B, wrong-publisher", "6, '', malformed"})
    void aRefusalIsNamedAndLeavesTheHeldPolicy(long sequence, String signer, String refusal) throws Exception {
        publish(5);
        SporfClient client = following(policy().build());
        send(client);
        serve(
                signer.isEmpty()
                        ? site.policyJson().getBytes(UTF_8)
                        : publishing
                                .sign(Envelopes.POLICY, sequence, Duration.ofDays(1), signer)
                                .write());
        publishing.pass(60);

        VerifiedResponse provisional = send(client);
        site.web.ima.add(Host.entry("/opt/unknown"));

        assertThatThrownBy(provisional::awaitSeal).hasMessageContainingAll("under policy 5", refusal);
        assertThat(publishing.warnings).singleElement().asString().contains(refusal);
    }

    @Test
    void aHigherSequenceSupersedesEvenIfItHasExpired() throws Exception {
        byte[] first = publishing.sign(site.policyJson(), 1);
        serve(first);
        PublishedPolicy policy = policy().build();
        policy.current();
        serve(publishing.sign(site.policyJson(), 2, Duration.ofSeconds(1), "A").write());
        publishing.pass(60);

        assertUnavailable(policy::current, "policy-expired");
        serve(first);
        assertUnavailable(policy::current, "lower-sequence");
        publish(3);
        assertThat(policy.current().sequence()).hasValue(3L);
    }

    @Test
    void whileTheHostIsDownTheLastGoodOneServesUntilItExpires() throws Exception {
        publish(1);
        SporfClient client = following(policy().build());
        send(client);
        server.script(PATH, exchange -> ScriptedServer.answer(exchange, 502, ""));

        publishing.pass(86_399);
        VerifiedResponse provisional = send(client);
        publishing.pass(1);

        assertUnavailable(provisional::awaitSeal, "policy-expired");
        assertUnavailable(() -> send(client), "answered 502");
        assertThat(server.seen("/api"))
                .as("nothing is sent that could not pass")
                .hasSize(2);
    }

    @Test
    void aHostThatHangsAfterFailingHoldsNoRequestUp() throws Exception {
        publish(1);
        PublishedPolicy policy = policy().build();
        policy.current();
        server.script(PATH, exchange -> ScriptedServer.answer(exchange, 502, ""));
        publishing.pass(60);
        policy.current();
        server.script(PATH, exchange -> server.stall());

        publishing.pass(10);

        for (int i = 0; i < 100; i++) { // One wait each would pass the test's time-out.
            assertThat(policy.current().sequence()).hasValue(1L);
        }
        await().until(() -> server.seen(PATH).size() == 3);
    }

    @Test
    @Tag("slow")
    void aHostThatHangsIsWaitedForOnce() throws Exception {
        publish(1);
        PublishedPolicy policy = policy().build();
        policy.current();
        CountDownLatch answered = new CountDownLatch(1);
        server.script(PATH, exchange -> {
            ScriptedServer.waitFor(answered);
            ScriptedServer.answer(exchange, 200, publishing.sign(site.policyJson(), 2));
        });

        publishing.pass(60);

        for (int i = 0; i < 100; i++) { // One wait each would pass the test's time-out.
            assertThat(policy.current().sequence()).hasValue(1L);
        }
        assertThat(publishing.warnings).as("the fetch is still under way").isEmpty();
        answered.countDown();
        await().until(() -> policy.follower().held().orElseThrow().sequence() == 2);
        assertThat(server.seen(PATH)).hasSize(2);
    }

    @Test
    void followsARedirectAndRefusesWhatIsTooLarge() throws Exception {
        server.script(PATH, exchange -> {
            exchange.getResponseHeaders().set("Location", "/moved");
            ScriptedServer.answer(exchange, 302, "");
        });
        server.script(
                "/moved", exchange -> ScriptedServer.answer(exchange, 200, new byte[PolicyEnvelope.MAX_BYTES + 1]));

        assertUnavailable(policy().build()::current, "limit");
    }

    @Test
    void theThresholdCountsDifferentKeys() throws Exception {
        String other = Envelopes.key('B').publicKey().pem();
        PublishedPolicy policy = PublishedPolicy.signedBy(Publishing.PEM + other)
                .threshold(2)
                .at(url())
                .clock(publishing)
                .pause(Duration.ZERO)
                .build();
        publish(1);
        assertUnavailable(policy::current, "wrong-publisher");

        serve(publishing.sign(site.policyJson(), 1, Duration.ofDays(1), "AB").write());

        assertThat(policy.current().sequence()).hasValue(1L);
        assertThatThrownBy(PublishedPolicy.signedBy(other, other).threshold(2)::build)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("threshold");
    }

    @Test
    void aDirectoryKeepsTheNewestOfAllWhoShareIt(@TempDir Path directory) throws Exception {
        publish(1);
        PublishedPolicy running = policy().rememberIn(directory).build();
        running.current();
        publish(3);
        policy().rememberIn(directory).build().current();

        publish(2);
        publishing.pass(60);

        assertThat(running.current().sequence()).hasValue(3L);
        assertThat(policy().rememberIn(directory).build().current().sequence()).hasValue(3L);
        assertThat(publishing.warnings).hasSize(2).allMatch(warning -> warning.contains("lower-sequence"));
    }

    @Test
    void aDamagedFileStopsANewFollowerAndIsMendedByARunningOne(@TempDir Path directory) throws Exception {
        publish(1);
        PublishedPolicy running = policy().rememberIn(directory).build();
        running.current();
        Files.writeString(directory.toFile().listFiles()[0].toPath(), "");
        PublishedPolicy restarted = policy().rememberIn(directory).build();
        assertUnavailable(restarted::current, "damaged");

        publish(2);
        publishing.pass(60);
        running.current();

        assertThat(publishing.warnings).singleElement().asString().contains("damaged");
        assertThat(restarted.current().sequence()).hasValue(2L);
    }

    @Test
    void aDirectoryThatCannotBeWrittenIsWarnedOf(@TempDir Path directory) throws Exception {
        publish(1);
        Path blocked = Files.createFile(directory.resolve("file")).resolve("state");

        assertThat(policy().rememberIn(blocked).build().current().sequence()).hasValue(1L);
        assertThat(publishing.warnings).singleElement().asString().contains("cannot remember");
    }

    private void publish(long sequence) {
        serve(publishing.sign(site.policyJson(), sequence));
    }

    private void serve(byte[] envelope) {
        server.script(PATH, exchange -> ScriptedServer.answer(exchange, 200, envelope));
    }

    private URI url() {
        return server.request(PATH).build().uri();
    }

    private PublishedPolicy.Builder policy() {
        return publishing.follower().at(url()).httpClient(HTTP);
    }

    private SporfClient following(PublishedPolicy policy) {
        return SporfClient.builder(policy)
                .clock(Clock.fixed(now, ZoneOffset.UTC))
                .build();
    }

    private VerifiedResponse send(SporfClient client) throws VerificationException {
        return client.send(server.request("/api").build());
    }
}
