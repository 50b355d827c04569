package dev.sporf.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.TestServer;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyEndpointTest {
    private static final String PATH = "/sporf/v1/policy";
    private static final P256PrivateKey KEY = P256PrivateKey.generate();
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @TempDir
    static Path directory;

    private static Path file;
    private static TestServer server;

    @BeforeAll
    static void startWithoutTheFile() throws Exception {
        file = Files.createDirectory(directory.resolve("published")).resolve("policy.json");
        server = TestServer.start(
                directory,
                TestServer.settings(directory)
                        .policyFile(file)
                        .set("sporf.puzzles.mode", "always")
                        .build());
        assertThat(get().statusCode()).isEqualTo(503);
        assertThat(warnings()).contains("sporf.policy.file", "no such file");
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    @Test
    void anyoneReadsTheNewestWithNoPuzzle() throws Exception {
        String first = publish(1, Duration.ofDays(7));
        HttpResponse<String> response = get();
        assertThat(response.body()).isEqualTo(first);
        assertThat(response.headers().firstValue("Access-Control-Allow-Origin")).hasValue("*");
        assertThat(response.headers().firstValue("Cache-Control")).hasValue("no-cache");

        String etag = response.headers().firstValue("ETag").orElseThrow();
        assertThat(ask("GET", etag).statusCode()).isEqualTo(304);
        assertThat(ask("OPTIONS", etag).statusCode()).isEqualTo(204);
        assertThat(ask("PUT", etag).statusCode()).isEqualTo(405);
        String second = publish(2, Duration.ofDays(7));
        assertThat(ask("GET", etag).body()).isEqualTo(second);

        Files.writeString(file, "\uFEFF" + first, UTF_16LE);
        assertThat(get().body()).isEqualTo(first);
    }

    @Test
    void anOldFileThatIsMovedInIsSeen() throws Exception {
        for (int sequence : List.of(1, 2)) {
            String policy = publish(sequence, Duration.ofDays(7));
            Files.setLastModifiedTime(file, FileTime.fromMillis(sequence * 1000L));
            assertThat(get().body()).isEqualTo(policy);
            assertThat(get().body()).isEqualTo(policy);
        }
    }

    @Test
    void whatIsNoSignedPolicyIsNeverServed() throws Exception {
        String good = publish(1, Duration.ofDays(7));
        assertThat(warnings()).isEmpty();
        String unsigned = envelope(2, Duration.ofDays(7)).toJson().toString();
        for (String bad : List.of(good.substring(0, 99), "", KEY.pem(), "{\"version\":1}", unsigned)) {
            Files.writeString(file, bad);
            assertThat(get().body()).isEqualTo(good);
            assertThat(warnings()).contains("the last good policy", "not a signed policy");
        }
    }

    @Test
    void aFileThatTheKernelWouldMeasureIsNotOpened() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a file any group");
        String good = publish(1, Duration.ofDays(7));
        assertThat(get().body()).isEqualTo(good);
        Path published = file.getParent();
        Path elsewhere = directory.resolve("next.json");
        Files.write(
                elsewhere,
                Json.write(envelope(2, Duration.ofDays(7)).signedBy(KEY).toJson()));
        Files.setAttribute(published, "unix:gid", 7401);
        Files.setAttribute(published, "unix:mode", Integer.parseInt("2755", 8));
        try {
            Files.move(elsewhere, file, StandardCopyOption.ATOMIC_MOVE);
            assertThat(get().body()).isEqualTo(good);
            assertThat(warnings()).contains("chgrp");

            Files.setAttribute(file, "unix:gid", 7401);
            assertThat(get().body()).isEqualTo(Files.readString(file));
            String third = publish(3, Duration.ofDays(7));
            assertThat(get().body()).isEqualTo(third);
        } finally {
            Files.setAttribute(published, "unix:mode", Integer.parseInt("755", 8));
        }
    }

    @Test
    void theStatusShowsItsEndComing() throws Exception {
        publish(4, Duration.ofDays(7));
        assertThat(server.sporf().status().policySequence()).hasValue(4L);
        assertThat(server.sporf().status().policyExpiry().orElseThrow()).isInTheFuture();
        assertThat(warnings()).isEmpty();
        publish(5, Duration.ofHours(1));
        assertThat(warnings()).contains("policy 5 is about to expire");
        String expired = publish(6, Duration.ofHours(-1));
        assertThat(warnings()).contains("policy 6 expired");
        assertThat(get().body()).isEqualTo(expired);
    }

    private static String warnings() {
        return String.join("", server.sporf().status().warnings());
    }

    private static Envelope envelope(long sequence, Duration left) {
        long now = Instant.now().getEpochSecond();
        JsonObject term = new JsonObject()
                .put("sequence", sequence)
                .put("issued", now - 86_400)
                .put("expires", now + left.toSeconds());
        return Envelope.of(PolicyTerm.PAYLOAD_TYPE, Json.write(term));
    }

    private static String publish(long sequence, Duration left) throws Exception {
        AtomicFile.write(file, Json.write(envelope(sequence, left).signedBy(KEY).toJson()));
        return Files.readString(file);
    }

    private static HttpResponse<String> get() throws Exception {
        return ask("GET", "\"none\"");
    }

    private static HttpResponse<String> ask(String method, String etag) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.url(PATH))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("If-None-Match", etag)
                .build();
        return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
