package dev.sporf.spring.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.sporf.spring.rollout.Client.Answer;
import dev.sporf.testing.Chromium;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Redis;
import dev.sporf.testing.Service;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The roll-out of docs/policy.md, under three clients that know only the publisher's key. */
class RollOutIT {
    /** Clients fetch again at half of this, which spares the test the usual minute. */
    private static final Duration LIFE = Duration.ofSeconds(20);

    /** As in docs/scaling.md. The third node joins when a file appears, which needs no reload. */
    private static final String BALANCER = """
            upstream two {
                server 127.0.0.1:%1$d max_fails=0;
                server 127.0.0.1:%2$d max_fails=0;
            }
            upstream three {
                server 127.0.0.1:%1$d max_fails=0;
                server 127.0.0.1:%2$d max_fails=0;
                server 127.0.0.1:%3$d max_fails=0;
            }
            server {
                listen 127.0.0.1:%4$d;
                root .;
                set $nodes two;
                if (-f $document_root/joined) { set $nodes three; }
                location / {
                    proxy_pass http://$nodes;
                    proxy_http_version 1.1;
                    proxy_set_header Host $http_host;
                    proxy_next_upstream error timeout http_503;
                }
            }
            """;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path directory;

    private Builds builds;
    private Path old;
    private Node first;
    private Node second;
    private Node third;
    private Pipeline pipeline;
    private List<Client> clients;

    @BeforeEach
    void runTheFirstReleaseOnTwoNodes() throws Exception {
        builds = new Builds(directory);
        old = builds.build("1.0", "0ld");
        Redis redis = open(Redis.start(directory));
        first = open(new Node(directory, "web-1", redis));
        second = open(new Node(directory, "web-2", redis));
        third = open(new Node(directory, "web-3", redis));
        first.deploy(old);
        second.deploy(old);
        URI shop = URI.create("http://127.0.0.1:" + Programs.freePort());
        open(Nginx.start(directory, BALANCER.formatted(first.port, second.port, third.port, shop.getPort())));
        Chromium browser = open(Chromium.start());

        pipeline = open(new Pipeline(directory, List.of(first, second, third)));
        String publisher = pipeline.run("publisher-key shop.key");
        Files.writeString(directory.resolve("shop.pem"), publisher);
        Files.writeString(directory.resolve("fleet.pem"), pipeline.run("issuer-key fleet.key"));
        first.awaitStart();
        second.awaitStart();
        pipeline.run("enroll %s %s --origin %s --policy policy.json --first-use --release 1.0"
                .formatted(first.url(), second.url(), shop));
        pipeline.run("policy issuer fleet --key fleet.pem --origin %s --root first-use --policy policy.json"
                .formatted(shop));
        pipeline.publish("policy sign --expires 7d");

        URI policy = shop.resolve("/sporf/v1/policy");
        Service proxy = open(Service.start(
                directory, Pipeline.command("proxy %s --policy %s --publisher shop.pem".formatted(shop, policy))));
        clients = List.of(
                open(Client.inJava(shop, policy, publisher)),
                open(Client.inPage(browser, shop, policy, publisher)),
                open(Client.behind(URI.create(proxy.awaitOutput("(?m)^(http://\\S+)\n")))));
    }

    @AfterEach
    void stop() {
        assertAll(opened.stream().map(part -> (Executable) part::close));
    }

    @Test
    void noClientIsTouchedAndOnlyTheRollbackIsRejected() throws Exception {
        allSee(answer -> answer.isFrom("web-1 1.0"));
        allSee(answer -> answer.isFrom("web-2 1.0"));

        Path next = builds.build("1.1", "abc123");
        pipeline.publish("policy publish %s --release 1.1 --path %s --keep 2 --expires %ds"
                .formatted(next.getFileName(), Node.INSTALLED, LIFE.toSeconds()));
        pipeline.keepRenewing(LIFE);
        first.deploy(next);
        allSee(answer -> answer.isFrom("web-1 1.1") && answer.get("commit").equals("abc123"));
        second.deploy(next);
        third.deploy(next);
        allSee(answer -> answer.isFrom("web-2 1.1"));

        third.awaitStart();
        pipeline.run("enroll %s --policy policy.json --issuer-key fleet.key -o web-3.json --first-use"
                .formatted(third.url()));
        third.install(directory.resolve("web-3.json"));
        Files.createFile(directory.resolve("joined"));
        allSee(answer -> answer.isFrom("web-3 1.1") && answer.get("issuer").equals("fleet"));

        pipeline.run("policy drop --release 1.0 --policy policy.json");
        long dropped = pipeline.publish("policy sign --expires %ds".formatted(LIFE.toSeconds()));
        allSee(answer -> answer.verdict().path("policySequence").asLong() >= dropped);
        for (Client client : clients) {
            assertThat(client.answers).as("%s", client).allSatisfy(answer -> {
                assertThat(answer.body()).endsWith(" " + answer.get("release"));
                assertThat(answer.get("failure")).isEmpty();
            });
            client.answers.clear();
        }

        second.deploy(old);
        for (Client client : clients) {
            awaitAnswer(client, answer -> !answer.passed());
            assertThat(client.answers)
                    .as("%s", client)
                    .noneMatch(answer -> answer.isFrom("web-2 1.0"))
                    .filteredOn(answer -> !answer.passed())
                    .allSatisfy(answer -> {
                        assertThat(answer.get("reason")).isEqualTo("measurement-not-allowed");
                        assertThat(answer.get("detail")).contains("Shop.jar");
                    });
            client.answers.clear();
        }
        clients.forEach(
                client -> awaitAnswer(client, answer -> answer.get("release").equals("1.1")));
    }

    /** Waits for such an answer to each client, and for none that failed. */
    private void allSee(Predicate<Answer> wanted) {
        for (Client client : clients) {
            awaitAnswer(client, wanted.or(answer -> !answer.passed()));
            assertThat(client.answers)
                    .as("%s", client)
                    .filteredOn(answer -> !answer.passed())
                    .isEmpty();
        }
    }

    private static void awaitAnswer(Client client, Predicate<Answer> wanted) {
        await(client.toString())
                .atMost(Duration.ofMinutes(2))
                .until(() -> client.answers.stream().anyMatch(wanted));
    }

    private <T extends AutoCloseable> T open(T part) {
        opened.push(part);
        return part;
    }
}
