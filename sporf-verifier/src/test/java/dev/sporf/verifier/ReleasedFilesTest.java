package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commit 8cead2b wrote: its demo's state directory, and what its {@code enroll} and {@code fetch} made of that demo. */
class ReleasedFilesTest {
    private static final Path RELEASED = TestData.root().resolve("sporf-verifier/src/test/resources/released");
    private static final Path POLICY = RELEASED.resolve("policy.json");
    private static final List<String> STATE = List.of("keys.lock", "time-key.pem", "web-key.pem");

    @TempDir
    Path directory;

    @Test
    void aPolicyOpensWhole() throws IOException {
        assertThat(Policy.read(POLICY).toJson()).isEqualToIgnoringWhitespace(Files.readString(POLICY));
    }

    @Test
    void aSealedReceiptVerifies() throws Exception {
        assertThat(sealedBodyOf("sealed.json")).startsWith("{\"service\":\"ajax-im\"");
    }

    @Test
    void aStaticFilesReceiptVerifies() throws Exception {
        assertThat(sealedBodyOf("static.json")).startsWith("#app {");
    }

    @Test
    void aSoftwareRootKeepsItsKeys() throws Exception {
        Path state = copyState();
        try (TestServer server = TestServer.start(directory)) {
            assertThat(keysOf(enrolAndFetch(server))).hasSize(2).isEqualTo(keysOf(Policy.read(POLICY)));
        }
        STATE.forEach(name -> assertThat(state.resolve(name))
                .hasSameBinaryContentAs(RELEASED.resolve("state").resolve(name)));
    }

    /** With a TPM the release stored nothing, so there is no directory, or one from a trial of the software root. */
    @Test
    void aTpmInstallationStarts() throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"))) {
            for (Path state : List.of(directory.resolve("absent"), copyState())) {
                var settings = TestServer.settings(directory).stateDir(state).tpmDevice(tpm.device());
                try (TestServer server = TestServer.start(directory, settings.build())) {
                    assertThat(keysOf(enrolAndFetch(server))).doesNotContainAnyElementsOf(keysOf(Policy.read(POLICY)));
                }
            }
        }
    }

    private static String sealedBodyOf(String receipt) throws Exception {
        VerifiedResponse response = Verifier.of(Policy.read(POLICY)).verify(Receipt.read(RELEASED.resolve(receipt)));
        assertThat(response.state()).isEqualTo(State.SEALED);
        return new String(response.body(), UTF_8);
    }

    private static Policy enrolAndFetch(TestServer server) throws VerificationException {
        Policy policy = Policy.trustOnFirstUse(server.url(""));
        HttpRequest request = HttpRequest.newBuilder(server.url("/api/x")).build();
        assertThat(SporfClient.of(policy).send(request).awaitSeal().body())
                .asString(UTF_8)
                .isEqualTo("hello");
        return policy;
    }

    private static List<String> keysOf(Policy policy) {
        return Json.parse(policy.toJson())
                .get("machines")
                .list(machine -> machine.get("attestationKey").text());
    }

    /** Git does not keep the modes. */
    private Path copyState() throws IOException {
        Path state = Files.createDirectory(directory.resolve("state"));
        Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwx------"));
        for (String name : STATE) {
            Path copy = Files.copy(RELEASED.resolve("state").resolve(name), state.resolve(name));
            Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
        }
        return state;
    }
}
