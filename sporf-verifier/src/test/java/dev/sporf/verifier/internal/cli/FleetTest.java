package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.TestServer;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several web servers, and several time servers. */
@Tag("slow")
class FleetTest {
    @TempDir
    Path directory;

    @Test
    void aStandbyIsEnrolledOnceItIsNamedAndTakesOver() throws IOException {
        TimeServer first = TimeServer.start(0, null, directory.resolve("first"));
        try (first;
                TimeServer second = TimeServer.start(0, null, directory.resolve("second"))) {
            String firstUrl = first.url().toString();
            SporfSettings settings = TestServer.settings(directory)
                    .timeUrls(List.of(first.url(), second.url()))
                    .refresh(Duration.ofMillis(200))
                    .build();
            try (TestServer web = TestServer.start(directory, settings)) {
                assertThat(web.sporf().status().timeSource()).isEqualTo(firstUrl);
                await().until(() -> !enroll(web.url("")).exits(0).err().contains("not heard from"));
                assertThat(enroll(web.url("")).exits(0).err()).contains("standby", "--time-url");
                assertThat(read().machines()).hasSize(2);
                assertThat(enroll(web.url(""), "--time-url", web.url(""))
                                .exits(1)
                                .err())
                        .contains("no web server lists");

                assertThat(enroll(web.url(""), "--time-url", second.url())
                                .exits(0)
                                .err())
                        .doesNotContain("standby");
                assertThat(read().machines()).hasSize(3);

                first.close();
                await().until(() ->
                        web.sporf().status().timeSource().equals(second.url().toString()));
                await().untilAsserted(() -> assertThat(web.sporf().status().failingTimeServers())
                        .singleElement()
                        .asString()
                        .contains(firstUrl));
                Run.of("fetch", web.url("/api/x"), "--policy", policy()).exits(0);
            }
        }
    }

    @Test
    void thoseThatAreAlikeShareABaselineAndGrowItTogether() throws IOException {
        try (StagedServer one = new StagedServer();
                StagedServer two = new StagedServer();
                StagedServer odd = new StagedServer()) {
            odd.web.application.add(LogEntry.of("other.jar", Hash.ZERO));
            Object[] urls = {one.url(), two.url(), odd.url()};
            enroll(urls).exits(0);
            assertThat(read().machines()).hasSize(6);
            assertThat(read().baselines()).hasSize(3);

            one.web.application.add(LogEntry.of("next.jar", Hash.ZERO));
            two.web.application.add(LogEntry.of("next.jar", Hash.ZERO));
            assertThat(enroll(urls).exits(0).out()).containsOnlyOnce("next.jar");
            assertThat(read().baselines()).hasSize(3);
        }
    }

    @Test
    void aBalancerIsAskedUntilAllHaveAnswered() throws IOException {
        int port = freePort();
        String url = "http://127.0.0.1:" + port;
        try (TestServer one = TestServer.start(Files.createDirectory(directory.resolve("one")));
                TestServer two = TestServer.start(Files.createDirectory(directory.resolve("two")));
                Nginx balancer = balance(port, one, two)) {
            assertThat(enroll(url, "--machines", 3).exits(3).err()).contains("only 2 of 3");
            assertThat(enroll(url, "--machines", 0).exits(2).err()).contains("from 1 to");
            assertThat(policy()).doesNotExist();

            enroll(url, "--machines", 2).exits(0);
            assertThat(read().machines()).hasSize(4);
            assertThat(Run.of("fetch", two.url("/api/x"), "--policy", policy())
                            .exits(1)
                            .err())
                    .contains("wrong-origin");

            enroll(url, "--machines", 2, "--origin", two.url("")).exits(0);
            Run.of("fetch", two.url("/api/x"), "--policy", policy()).exits(0);
        }
    }

    @Test
    void aHopCannotHaveOneServerAnswerForAnother() throws Exception {
        try (TestServer one = TestServer.start(Files.createDirectory(directory.resolve("one")));
                TestServer two = TestServer.start(Files.createDirectory(directory.resolve("two")))) {
            int port = freePort();
            URI site = URI.create("http://127.0.0.1:" + port + "/api/x");
            SporfClient trusting;
            try (Nginx hop = relay(port, one)) {
                enroll(site.resolve("/"), two.url("")).exits(0);
                Run.of("fetch", site, "--policy", policy()).exits(0);
                trusting = SporfClient.of(Policy.trustOnFirstUse(two.url("")));
            }
            try (Nginx hop = relay(port, two)) {
                assertThat(Run.of("fetch", site, "--policy", policy()).exits(1).err())
                        .contains("wrong-origin");
                assertThatThrownBy(
                                () -> trusting.send(HttpRequest.newBuilder(site).build()))
                        .isInstanceOfSatisfying(
                                RejectedException.class,
                                e -> assertThat(e.reason()).isEqualTo(Reason.WRONG_ORIGIN));
            }
        }
    }

    private Nginx relay(int port, TestServer to) throws IOException {
        return Nginx.start(
                Files.createDirectory(directory.resolve("hop-" + to.url("").getPort())),
                """
                server { listen 127.0.0.1:%d; location / { proxy_pass %s; proxy_set_header Host $http_host; } }
                """.formatted(port, to.url("")));
    }

    private Nginx balance(int port, TestServer one, TestServer two) throws IOException {
        return Nginx.start(
                directory, """
                upstream nodes { server %s; server %s; }
                server { listen 127.0.0.1:%d; location / { proxy_pass http://nodes; } }
                """.formatted(one.url("").getAuthority(), two.url("").getAuthority(), port));
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private Run enroll(Object... arguments) {
        return Run.of("enroll", arguments, "--policy", policy(), "--first-use", "--allow-software");
    }

    private Path policy() {
        return directory.resolve("policy.json");
    }

    private PolicyDocument read() throws IOException {
        return PolicyReader.read(Files.readAllBytes(policy()));
    }
}
