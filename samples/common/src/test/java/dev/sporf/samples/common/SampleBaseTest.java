package dev.sporf.samples.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.samples.common.Caller.Reply;
import dev.sporf.testing.Swtpm;
import dev.sporf.verifier.Policy;
import java.net.InetAddress;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.boot.web.embedded.tomcat.TomcatWebServer;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The shared routes, on a server with swtpm and without the demo profile. */
@Tag("slow")
class SampleBaseTest {
    @EnableAutoConfiguration
    @Import(SampleBase.class)
    static class Bare {}

    @TempDir
    static Path directory;

    private static Swtpm tpm;
    private static RunningSample sample;

    @BeforeAll
    static void start() throws Exception {
        tpm = Swtpm.start(directory.resolve("tpm"));
        sample = RunningSample.start(
                Bare.class,
                directory,
                "--spring.application.name=bare",
                "--sporf.tpm.device=" + tpm.device(),
                "--samples.policy-file=" + directory.resolve("policy.json"));
    }

    @AfterAll
    static void stop() throws Exception {
        try (Swtpm last = tpm;
                RunningSample first = sample) {
            sample = null;
        }
    }

    @Test
    void signingUpChecksItsInputAndStoresOnlyAHash() {
        Caller caller = new Caller(sample);

        assertThat(signUp(caller, "<b>", "long enough").detail()).startsWith("A name has 2 to 20");
        assertThat(signUp(caller, "dora", "short").detail()).startsWith("A password has at least 8");
        assertThat(signUp(caller, "dora", "é".repeat(37)).detail()).endsWith("at most 72 bytes.");
        assertThat(signUp(caller, "Dora", "long-enough").status()).isEqualTo(201);
        assertThat(signUp(caller, "dora", "another-one").detail()).isEqualTo("The name dora is taken.");
        assertThat(sample.bean(JdbcClient.class)
                        .sql("select password_hash from account where name = 'dora'")
                        .query(String.class)
                        .single())
                .startsWith("{bcrypt}");

        assertThat(caller.signIn("dora", "another-one").detail()).isEqualTo("Wrong name or password.");
        assertThat(caller.signIn("dora", "x".repeat(100)).status()).isEqualTo(401);
        assertThat(caller.signIn("DORA", "long-enough").status()).isEqualTo(204);
        assertThat(caller.get("api/session").json().get("user").asText()).isEqualTo("dora");
    }

    @Test
    void aChangeNeedsTheCsrfToken() {
        Caller caller = Caller.signedIn(sample, "erin");

        assertThat(caller.send(caller.request("api/logout").POST(BodyPublishers.noBody()))
                        .status())
                .isEqualTo(403);
        assertThat(caller.post("api/logout", Map.of()).status()).isEqualTo(204);
        assertThat(caller.get("api/anything").status()).isEqualTo(401);
    }

    @Test
    void thereIsNoPanelWithoutTheProfileAndNoDemoAccount() {
        Caller caller = new Caller(sample);

        assertThat(caller.get("about").json().get("demoPanel").asBoolean()).isFalse();
        assertThat(caller.get("demo").status()).isEqualTo(404);
        assertThat(caller.post("demo/load", Map.of()).status()).isEqualTo(404);
        assertThat(caller.signIn("alice", Accounts.DEMO_PASSWORD).status()).isEqualTo(401);
        assertThat(caller.get("about").json().toString()).doesNotContain("alice", Accounts.DEMO_PASSWORD);
    }

    @Test
    void aDemoNameCanBeTakenWithAPasswordOfOnesOwn() {
        Caller caller = new Caller(sample);

        assertThat(signUp(caller, "Bob", Accounts.DEMO_PASSWORD).status()).isEqualTo(400);
        assertThat(signUp(caller, "bob", "his-very-own").status()).isEqualTo(201);
        assertThat(caller.signIn("bob", "his-very-own").status()).isEqualTo(204);
    }

    @Test
    void itListensOnLoopbackAlone() {
        var context = (WebServerApplicationContext) sample.context();
        var connector = ((TomcatWebServer) context.getWebServer()).getTomcat().getConnector();

        assertThat(connector.getProperty("address"))
                .isInstanceOfSatisfying(
                        InetAddress.class,
                        bound -> assertThat(bound.isLoopbackAddress()).isTrue());
    }

    @Test
    void thePolicyFileIsReadForEachRequest() throws Exception {
        Caller caller = new Caller(sample);
        Path file = directory.resolve("policy.json");
        assertThat(caller.get("policy").detail()).contains("cannot be read", "--samples.policy-file");

        String json = Policy.trustOnFirstUse(sample.url()).toJson();
        assertThat(Policy.parse(json).toJson()).isEqualTo(json);
        Files.writeString(file, json);
        assertThat(caller.get("policy").json().at("/machines/0/root").asText()).isEqualTo("first-use");

        Files.writeString(file, json.replaceFirst("(\"maxAgeSeconds\" ?: )30", "$145"));
        assertThat(caller.get("policy").json().get("maxAgeSeconds").asInt()).isEqualTo(45);
    }

    private static Reply signUp(Caller caller, String name, String password) {
        return caller.post("api/accounts", Map.of("name", name, "password", password));
    }
}
