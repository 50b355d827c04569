package dev.sporf.verifier.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfTopic;
import dev.sporf.internal.AtomicFile;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Publishing;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.SealClaim;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedStream;
import dev.sporf.verifier.internal.publishing.Envelopes;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Streams, static files and the proxy under a policy that changes, on Tomcat. */
@Timeout(60)
class FollowingTest {
    private static final SporfTopic TOPIC = SporfTopic.create(4);
    private static ProxiedSite site;

    private final Publishing publishing = new Publishing(Instant.now());
    private Path file;
    private SporfClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        site = new ProxiedSite(directory, TestServer.settings(directory));
        site.server.handle((request, response) -> {
            if (request.getPathInfo().equals("/topic")) {
                TOPIC.subscribe(request, response);
            }
        });
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @BeforeEach
    void follow(@TempDir Path directory) throws IOException {
        site.reset();
        file = directory.resolve("policy.dsse.json");
        client = SporfClient.of(publishing.follower().at(file).build());
    }

    @Test
    void anOpenStreamOutlivesANewPolicyAndEndsWithOneThatDropsItsServer() throws Exception {
        publish(site.policy.toJson(), 1);
        try (VerifiedStream stream = client.subscribe(request("/api/topic"))) {
            publish(site.policy.toJson(), 2);
            publishing.pass(60);
            TOPIC.publish("one");
            assertThat(stream.next().orElseThrow().awaitSeal().data()).isEqualTo("one");

            publish(Envelopes.POLICY, 3);
            publishing.pass(60);
            TOPIC.publish("two");

            assertThatThrownBy(stream::next).hasFieldOrPropertyWithValue("reason", Reason.UNKNOWN_MACHINE);
        }
    }

    @Test
    void aStaticFileIsCuredByANewPolicy() throws Exception {
        String origin = site.server.url("").getAuthority();
        publish(Policy.trustOnFirstUse(site.server.url("")).toJson().replace(origin, "other.example"), 1);
        assertThatThrownBy(() -> client.send(request("/app.js")))
                .hasFieldOrPropertyWithValue("reason", Reason.WRONG_ORIGIN);

        publish(site.policy.toJson(), 2);

        assertThat(client.send(request("/app.js")).body()).asString().isEqualTo("run();");
    }

    @Test
    void aRelaysPendingSealsAreJudgedAgain() throws Exception {
        publish(site.policy.toJson(), 1);
        List<SealClaim> claims = client.relay().send(request("/api/a")).claims();

        publish(Envelopes.POLICY, 2);
        publishing.pass(60);

        assertThatThrownBy(() -> client.relay().awaitSeals(claims))
                .hasFieldOrPropertyWithValue("reason", Reason.UNKNOWN_MACHINE);
    }

    @Test
    void aClaimIsJudgedByTheRelayThatSealsIt() throws Exception {
        publish(site.policy.toJson(), 1);
        List<SealClaim> claims = client.relay().send(request("/api/a")).claims();

        assertThatThrownBy(() ->
                        SporfClient.of(Policy.parse(Envelopes.POLICY)).relay().awaitSeals(claims))
                .hasFieldOrPropertyWithValue("reason", Reason.UNKNOWN_MACHINE);
        SporfClient.of(site.policy).relay().awaitSeals(claims);
    }

    @Test
    void theProxyStartsWithoutAPolicyAndThenFollowsIt() throws Exception {
        Curl proxy = site.proxy(site.server.url("/"), client, State.SEALED, Optional.empty());
        assertThat(proxy.get("/api/a").isNotSent(503).body()).contains("there is no policy");

        publish(site.policy.toJson(), 1);
        assertThat(proxy.get("/api/a").field("Sporf-Verdict")).containsExactly("sealed");

        publish(Envelopes.POLICY, 2);
        publishing.pass(60);
        proxy.get("/api/a").isRejectedAs("unknown-machine");
    }

    @Test
    void theProxyGoesOnByItselfOnceAPolicyAllowsWhatFailedEvenIfTheServerHasForgottenIt() throws Exception {
        String seals = site.sealsPath();
        Curl proxy = dropTheServerBeforeItsSealsCome();
        assertThat(proxy.send("POST /api/act", "").isNotSent(409).body()).contains("unknown-machine");
        assertThat(proxy.send("POST /api/act", "").isNotSent(409).body()).contains("unknown-machine");

        site.liar.change(seals, reply -> reply.status = 410);
        publish(site.policy.toJson(), 3);

        assertThat(proxy.send("POST /api/act", "").status()).isEqualTo(200);
    }

    @Test
    void whatADroppedServerLeftUnsealedIsListedUntilTheUserGoesOn() throws Exception {
        Curl proxy = dropTheServerBeforeItsSealsCome();
        proxy.send("POST /api/act", "").isNotSent(409);
        Curl.Reply page = proxy.ownPage();
        assertThat(page.body()).contains("your policy does not know", "GET /api/a<", "GET /api/b<");

        proxy.goOn(page.token());

        assertThat(proxy.ownPage().body()).contains("wait for their seal: 0.").doesNotContain("<form");
        proxy.get("/api/a").isRejectedAs("unknown-machine");
    }

    private Curl dropTheServerBeforeItsSealsCome() throws IOException {
        publish(site.policy.toJson(), 1);
        Curl proxy = site.proxy(site.liar.url(), client, State.PROVISIONAL, Optional.empty());
        CompletableFuture<Void> dropped = new CompletableFuture<>();
        site.liar.change(site.sealsPath(), reply -> reply.status = dropped.isDone() ? reply.status : 503);
        assertThat(proxy.get("/api/a").status()).isEqualTo(200);
        assertThat(proxy.get("/api/b").status()).isEqualTo(200);

        publish(Envelopes.POLICY, 2);
        publishing.pass(60);
        await().until(() -> proxy.get("/api/a").status() == 502);
        dropped.complete(null);
        return proxy;
    }

    private void publish(String policy, long sequence) throws IOException {
        AtomicFile.write(file, publishing.sign(policy, sequence));
    }

    private static HttpRequest request(String path) {
        return HttpRequest.newBuilder(site.server.url(path)).build();
    }
}
