package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.testing.TestKernel;
import dev.sporf.testing.TestServer;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server's whole life on a chip that takes 700 ms a quote, while the kernel extends PCR 10 between any two commands. */
@Tag("slow")
class SlowChipTest {
    @TempDir
    Path directory;

    @Test
    void withBothKeysOnOneChipItStartsEnrolsSealsAndDrains() throws Exception {
        try (TestKernel kernel = TestKernel.boot(directory)) {
            kernel.beSlowAndBusy();
            SporfSettings settings = TestServer.settings(directory)
                    .tpmDevice(kernel.device())
                    .imaLog(kernel.list().toString())
                    .enrolment(true)
                    .build();
            try (TestServer server = TestServer.start(directory, settings)) {
                assertThat(kernel.relay().quotes())
                        .as("one for the time, one for the epoch")
                        .isBetween(2, 3);
                Path key = Files.write(
                        directory.resolve("ek.der"),
                        Offer.read(Json.parse(AlteringProxy.get(server.url("/sporf/v1/enrolment")
                                                .toString())
                                        .body()))
                                .endorsementKeys()
                                .get(0)
                                .publicKey()
                                .toArray());
                SporfClient client = enrol(server, "--ek-pub", key);

                assertThat(client.send(request(server)).awaitSeal().state()).isEqualTo(State.SEALED);
                assertThat(server.sporf().status().warnings()).noneMatch(warning -> warning.contains("restore"));
                VerifiedResponse last = client.send(request(server));
                server.sporf().stop();
                assertThat(last.awaitSeal().state()).isEqualTo(State.SEALED);
                assertThat(server.sporf().status().refusedRequests()).isZero();
            }
        }
    }

    @Test
    void soDoesOneWhoseTimeServerHasSuchAChipAndNoList() throws Exception {
        try (TestKernel kernel = TestKernel.boot(directory)) {
            kernel.beSlowAndBusy();
            try (TimeServer clock = TimeServer.start(0, kernel.device(), directory.resolve("clock"));
                    TestServer server = TestServer.start(
                            directory,
                            TestServer.settings(directory).timeUrl(clock.url()).build())) {
                SporfClient client = enrol(server, "--first-use", "--allow-software");

                assertThat(client.send(request(server)).awaitSeal().state()).isEqualTo(State.SEALED);
            }
        }
    }

    private SporfClient enrol(TestServer server, Object... options) throws Exception {
        Path policy = directory.resolve("policy.json");
        Run.of("enroll", server.url(""), "--policy", policy, "--identity-only", options)
                .exits(0);
        return SporfClient.of(Policy.parse(Files.readString(policy)));
    }

    private static HttpRequest request(TestServer server) {
        return HttpRequest.newBuilder(server.url("/api/x")).build();
    }
}
