package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Publishing;
import dev.sporf.verifier.internal.publishing.Envelopes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class PolicySourceOptionsTest {
    private static TestServer server;
    private static String policy;
    private static volatile byte[] published;

    private final Publishing publishing = new Publishing(Instant.now());

    @TempDir
    Path home;

    private Path publisher;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        server = TestServer.start(directory)
                .handle((request, response) -> response.getOutputStream().write(published));
        policy = Policy.trustOnFirstUse(server.url("")).toJson();
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void publish() throws IOException {
        publisher = Files.writeString(home.resolve("publisher.pem"), "\uFEFF" + Publishing.PEM.replace("\n", "\r\n"));
        published = publishing.sign(policy, 2);
    }

    @Test
    void theSequenceIsRememberedUnderThePinAndNotTheUrl() throws IOException {
        assertThat(fetch(url()).exits(0).err()).doesNotContain("refused");
        Path older = Files.write(home.resolve("older.json"), publishing.sign(Envelopes.POLICY, 1));

        assertThat(fetch(older).exits(0).err()).contains("lower-sequence");

        Path state = home.resolve(".local/state/sporf/policies")
                .toFile()
                .listFiles()[0]
                .toPath();
        Files.writeString(state, "{");
        assertThat(fetch(older).exits(3).err()).contains("damaged", state.toString());
    }

    @Test
    void withoutALivePolicyThereIsNoVerdict() {
        published = publishing.sign(policy, 1, Duration.ofDays(1), "B").write();
        assertThat(fetch(url(), "--json").exits(3).json().get("detail").text()).contains("wrong-publisher");

        published = publishing.sign(policy, 1, Duration.ZERO, "A").write();
        assertThat(fetch(url()).exits(3).err()).contains("policy-expired");
    }

    @Test
    void aReceiptNeedsOnlyThePublisher() throws IOException {
        Path receipt = home.resolve("receipt.json");
        fetch(url(), "--receipt", receipt).exits(0);
        Path other = Files.writeString(
                home.resolve("other.pem"), Envelopes.key('B').publicKey().pem());
        Map<String, String> elsewhere =
                Map.of("XDG_STATE_HOME", home.resolve("elsewhere").toString());

        assertThat(Run.in(elsewhere, "", "verify", receipt, "--publisher", publisher)
                        .exits(0)
                        .out())
                .startsWith("sealed");
        assertThat(Run.in(elsewhere, "", "verify", receipt, "--publisher", other)
                        .exits(1)
                        .out())
                .contains("wrong-publisher");
    }

    @Test
    void aDiffReadsWhatIsPublishedAndRemembersNothing() {
        published = publishing.sign(Envelopes.POLICY, 1);

        Run diff = run("policy", "diff", server.url(""), "--policy", url(), "--publisher", publisher)
                .exits(1);

        assertThat(diff.out()).contains("is not enrolled", "--policy policy.json");
        assertThat(home.resolve(".local")).doesNotExist();
    }

    @Test
    void explainsWrongUsage() throws IOException {
        Path envelope = Files.write(home.resolve("signed.json"), published);
        assertThat(run("fetch", url(), "--policy", url()).exits(2).err()).contains("must be signed");
        assertThat(run("fetch", url(), "--policy", envelope).exits(2).err()).contains("publisher");
        assertThat(run("fetch", url(), "--publisher", publisher).exits(2).err()).contains("Missing required option");
        assertThat(run("fetch", url(), "--policy", envelope, "--threshold", 1)
                        .exits(2)
                        .err())
                .contains("only with --publisher");
        assertThat(fetch(url(), "--threshold", 2).exits(2).err()).contains("threshold must be");
        assertThat(fetch(url(), "--publisher", envelope).exits(2).err()).contains("cannot read the publisher's key");
        assertThat(fetch(url(), "-o", publisher).exits(2).err()).contains("different files");
        assertThat(fetch(home.resolve("absent")).exits(2).err()).contains("no such file");
    }

    private Run fetch(Object location, Object... more) {
        return run("fetch", url(), "--policy", location, "--publisher", publisher, more);
    }

    private Run run(Object... args) {
        return Run.in(Map.of("HOME", home.toString(), "XDG_STATE_HOME", "relative"), "", args);
    }

    private static URI url() {
        return server.url("/api/policy");
    }
}
