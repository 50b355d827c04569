package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.UnavailableException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FetchCommandTest {
    @TempDir
    static Path home;

    private static TestServer server;
    private static Path policy;

    @TempDir
    Path directory;

    private final AtomicInteger requests = new AtomicInteger();

    @BeforeAll
    static void startAndEnrol() throws IOException {
        server = TestServer.start(home);
        policy = home.resolve("policy.json");
        Run.of("enroll", server.url(""), "--policy", policy, "--allow-software", "--any-origin")
                .exits(0);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void echo() {
        server.handle((request, response) -> {
            requests.incrementAndGet();
            response.setStatus(request.getRequestURI().endsWith("absent") ? 404 : 200);
            String head = request.getMethod() + " " + request.getContentType() + " ";
            response.getOutputStream().write(head.getBytes(UTF_8));
            request.getInputStream().transferTo(response.getOutputStream());
        });
    }

    @Test
    void printsTheBodyAndThenSealed() {
        Run run = fetch("/api/a?b=%2F").exits(0);
        assertThat(run.out()).isEqualTo("GET null ");
        assertThat(run.err()).startsWith("sealed").contains("software root");
        assertThat(fetch("/api/a", "--until", "provisional").exits(0).err()).startsWith("provisional");
    }

    @Test
    void sendsABodyAsCurlDoes() throws IOException {
        assertThat(fetch("/api/a", "-d", "a=1", "-d", "b=é").exits(0).out())
                .isEqualTo("POST application/x-www-form-urlencoded a=1&b=é");
        Path file = Files.writeString(directory.resolve("body"), "{}\n");
        assertThat(fetch("/api/a", "-XPUT", "-H", "content-type: a/b", "-d", "@" + file)
                        .exits(0)
                        .out())
                .isEqualTo("PUT a/b {}\n");
        Run piped = Run.withInput("piped", "fetch", server.url("/api/a"), "--policy", policy, "-d", "@-");
        assertThat(piped.exits(0).out()).endsWith(" piped");
    }

    @Test
    void jsonLeavesTheBodyToTheFile() {
        Path body = directory.resolve("body");
        JsonValue line = fetch("/api/absent", "--json", "-o", body).exits(0).json();
        assertThat(line.get("verdict").text()).isEqualTo("sealed");
        assertThat(line.get("status").number()).isEqualTo(404);
        assertThat(line.get("root").text()).isEqualTo("software");
        assertThat(line.get("measured").text()).isEqualTo("self");
        assertThat(body).hasContent("GET null ");
        assertThat(fetch("/api/a", "--json").exits(0).out()).hasLineCount(1).doesNotContain("GET");
    }

    @Test
    void aRejectedBodyIsNeverReleased() throws IOException {
        Run run = fetch("/plain/a", "-d", "x").exits(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith("rejected (unsigned)").contains("may still have carried out this POST");

        Path body = Files.writeString(directory.resolve("body"), "old");
        assertThat(fetch("/plain/a", "-o", body, "--receipt", directory.resolve("r"))
                        .exits(1)
                        .err())
                .contains("No receipt");
        assertThat(body).hasContent("old");
        assertThat(directory.toFile().list()).containsExactly("body");
    }

    @Test
    void aBodyWhoseSealDoesNotComeIsKeptBack() throws IOException {
        Path receipt = directory.resolve("receipt.json");
        try (ProofProxy proxy = new ProofProxy(server.url(""), head -> head.contains("/seals/"), 410)) {
            Run run = Run.of("fetch", proxy.url("/api/a"), "--policy", policy, "--receipt", receipt)
                    .exits(3);
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).startsWith("unavailable (expired)").contains("has no seal");
        }
        assertThat(Run.of("verify", receipt, "--policy", policy).exits(3).out()).startsWith("provisional");
    }

    @Test
    void aResponseWhoseSealIsRejectedLeavesNoReceipt() throws IOException {
        Path receipt = directory.resolve("receipt.json");
        try (ProofProxy proxy = new ProofProxy(server.url(""), head -> head.contains("/seals/"), 200)) {
            Run run = Run.of("fetch", proxy.url("/api/a"), "--policy", policy, "--receipt", receipt)
                    .exits(1);
            assertThat(run.err()).startsWith("rejected (malformed)").contains("No receipt", "seal was rejected");
        }
        assertThat(receipt).doesNotExist();
    }

    @Test
    void proofsBehindALoginNeedTheirOwnHeader() throws Exception {
        Predicate<String> anonymous = head -> head.contains("/sporf/") && !head.contains("Bearer secret");
        String[] login = {"--proof-header", "Authorization: Bearer secret"};
        Path receipt = directory.resolve("receipt.json");
        try (ProofProxy proxy = new ProofProxy(server.url(""), anonymous, 401)) {
            Object[] enroll = {"enroll", proxy.url(""), "--policy", directory.resolve("p"), "--allow-software"};
            Object[] fetch = {"fetch", proxy.url("/api/a"), "--policy", directory.resolve("p"), "--receipt", receipt};

            assertThat(Run.of(enroll).exits(3).err()).contains("--proof-header");
            assertThat(Run.of(enroll, "--proof-header", "secret").exits(2).err())
                    .doesNotContain("secret");
            Run.of(enroll, login).exits(0);
            assertThat(Run.of(fetch, "-H", login[1]).exits(3).err()).contains("--proof-header");
            assertThat(Run.of(fetch, login).exits(0).err()).startsWith("sealed");
            assertThat(receipt).content().doesNotContain("secret");

            URI url = URI.create(proxy.url(""));
            assertThatThrownBy(() -> Policy.trustOnFirstUse(url)).isInstanceOf(UnavailableException.class);
            assertThat(Policy.trustOnFirstUse(url, Map.of("Authorization", "Bearer secret"))
                            .maxAge())
                    .isPositive();
        }
    }

    @Test
    void aReceiptVerifiesOffLine() {
        Path receipt = directory.resolve("receipt.json");
        fetch("/api/a", "--receipt", receipt, "-H", "Authorization: Bearer secret")
                .exits(0);
        assertThat(Run.of("verify", receipt, "--policy", policy).exits(0).out()).startsWith("sealed");
        assertThat(receipt).content().doesNotContain("secret");
    }

    @Test
    void theSubjectMustBeTheExpectedOne() {
        fetch("/api/a", "-H", "Test-User: ada", "--subject", "ada").exits(0);
        assertThat(fetch("/api/a", "-H", "Test-User: eve", "--subject", "ada")
                        .exits(1)
                        .err())
                .contains("wrong-subject");
    }

    @Test
    void wrongUsageIsFoundBeforeTheRequestIsSent() {
        assertThat(fetch("/api/a", "-o", directory.resolve("no/file")).exits(2).err())
                .contains("no directory");
        assertThat(fetch("/api/a", "--receipt", directory).exits(2).err()).contains("is a directory");
        assertThat(fetch("/api/a", "-o", policy).exits(2).err()).contains("different files");
        assertThat(fetch("/api/a", "-H", "no colon").exits(2).err()).contains("-H");
        assertThat(fetch("/api/a", "-H", "Host: other").exits(2).err()).contains("Host");
        assertThat(fetch("/api/a", "-X", "A B").exits(2).err()).contains("-X");
        assertThat(fetch("/api/a", "-d", "@" + directory.resolve("absent"))
                        .exits(2)
                        .err())
                .contains("no such file");
        assertThat(requests).hasValue(0);
    }

    @Test
    void aServerThatHasStoppedIsUnavailable() throws IOException {
        String url;
        try (StagedServer stopped = new StagedServer()) {
            url = stopped.url();
        }
        JsonValue line =
                Run.of("fetch", url, "--policy", policy, "--json").exits(3).json();
        assertThat(line.get("verdict").text()).isEqualTo("unavailable");
        Run.of("enroll", url, "--policy", policy, "--allow-software").exits(3);
    }

    private static Run fetch(String path, Object... options) {
        return Run.of("fetch", server.url(path), "--policy", policy, options);
    }
}
