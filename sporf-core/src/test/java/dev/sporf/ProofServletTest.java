package dev.sporf;

import static dev.sporf.Wire.header;
import static dev.sporf.Wire.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProofServletTest {
    private static TestServer server;
    private static Wire wire;
    private static Identity identity;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        server = TestServer.start(directory);
        wire = new Wire(server);
        identity = Identity.read(wire.json("/sporf/v1/identity"));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void theIdentitysKeysQuotedItsEpochAndTime() throws Exception {
        Epoch epoch = identity.epoch();
        AttestedTime time = epoch.time();

        AttestationKey.parse(identity.attestationKey())
                .verify(epoch.attestation().quote(), epoch.qualifyingData());
        AttestationKey.parse(identity.timeAttestationKey())
                .verify(time.attestation().quote(), time.qualifyingData());
        assertThat(identity.timeAttestationKey()).isNotEqualTo(identity.attestationKey());
        assertThat(identity.software()).isTrue();
    }

    @Test
    void oneRequestSealsManyResponses() throws Exception {
        String first = header(wire.get("/api/1"), "X-Attest-URL");
        String second = header(wire.get("/api/2"), "X-Attest-URL");
        var response = wire.get(first + "&" + URI.create(second).getQuery());

        assertThat(Seal.read(Json.parse(response.body())).leaves()).hasSize(2);
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void aDenseSealLeavesOutWhatTheClientHasAndIsNeverCached() throws Exception {
        String url = header(wire.get("/api/1"), "X-Attest-URL");
        List<Long> leaves = List.of(Long.valueOf(url.substring(url.indexOf('=') + 1)));
        var response = wire.get(url + "&have=" + EpochName.of(identity.epoch()));

        assertThat(DenseSeal.read(response.body(), leaves, Optional.of(identity.epoch()))
                        .leaves())
                .map(Inclusion::index)
                .isEqualTo(leaves);
        assertThat(text(response)).doesNotContain("\"pcrs\"");
        assertThat(header(response, "Content-Type")).isEqualTo("application/octet-stream");
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void gzipsUpToABlockOfALogForAClientThatAcceptsIt(@TempDir Path directory) throws Exception {
        try (TestServer own = TestServer.start(directory)) {
            assertGzips(own, new Wire(own));
        }
    }

    private static void assertGzips(TestServer server, Wire wire) throws Exception {
        Identity identity = Identity.read(wire.json("/sporf/v1/identity"));
        for (int i = 0; i < 1030; i++) {
            server.sporf().measure("plugin-" + i, new byte[] {1});
        }
        String log = "/sporf/v1/measurements/" + identity.epoch().attestation().run() + "/application?";
        for (String range : List.of("from=0&to=1024", "from=1024&to=1026", "from=1024&to=1030", "from=1&to=1025")) {
            var plain = wire.get(log + range);
            assertThat(header(plain, "Content-Encoding")).isNull();
            for (int again = 0; again < 2; again++) {
                var packed = wire.get(log + range, "Accept-Encoding", "gzip");
                assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.body())))
                        .hasBinaryContent(plain.body());
                assertThat(header(packed, "Content-Encoding")).isEqualTo("gzip");
                assertThat(header(packed, "Cache-Control")).isEqualTo(header(plain, "Cache-Control"));
                assertThat(List.of(plain, packed))
                        .allMatch(answer -> answer.headers().allValues("Vary").contains("Accept-Encoding"));
            }
        }
        assertThat(header(wire.get(log + "from=0&to=1025", "Accept-Encoding", "gzip"), "Content-Encoding"))
                .isNull();
    }

    @Test
    void servesTheLogsOfTheRunAndOfItsTime() throws Exception {
        for (Attestation attestation :
                List.of(identity.epoch().attestation(), identity.epoch().time().attestation())) {
            var response = wire.get("/sporf/v1/measurements/" + attestation.run() + "/application?from=0&to="
                    + attestation.log(LogName.APPLICATION).count());

            assertThat(MeasurementList.read(response.body()).head()).isEqualTo(attestation.applicationHead());
            assertThat(header(response, "Cache-Control")).isEqualTo("private, max-age=31536000, immutable");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', 404",
        "identity/x, 404",
        "keys/, 400",
        "keys/RUN, 400",
        "keys/RUN.x, 400",
        "keys/RUN.99999999999999999999, 400",
        "keys/RUN.99, 404",
        "keys/OTHER.0, 404",
        "seals/x?leaf=0, 400",
        "seals/RUN, 400",
        "seals/RUN?leaf=, 400",
        "seals/RUN?leaf=-1, 400",
        "seals/RUN?leaf=9007199254740992, 404",
        "seals/RUN?leaf=0&have=1, 400",
        "seals/RUN?leaf=0&have=&have=, 400",
        "seals/RUN?leaf=9007199254740992&have=, 404",
        "seals/RUN?MANYhave=, 400",
        "seals/RUN?MANY, 400",
        "seals/OTHER?leaf=0, 404",
        "measurements/RUN/application, 400",
        "measurements/RUN/application?from=2&to=1, 400",
        "measurements/RUN/application?from=0&to=1&to=2, 400",
        "measurements/RUN/application?from=0&to=999999, 404",
        "measurements/RUN/ima?from=0&to=1, 404",
        "measurements/RUN/other?from=0&to=1, 404"
    })
    void aBadRequestGetsAProblemDocument(String target, int status) throws Exception {
        var response = wire.get("/sporf/v1/"
                + target.replace("RUN", identity.epoch().attestation().run().hex())
                        .replace("OTHER", "0".repeat(32))
                        .replace("MANY", "leaf=0&".repeat(Seal.MAX_LEAVES + 1)));

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(header(response, "Content-Type")).isEqualTo(Problem.MEDIA_TYPE);
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
        assertThat(Json.parse(response.body()).get("status").number()).isEqualTo(status);
    }

    @Test
    void anUnknownRunPointsAtReplicas() throws Exception {
        assertThat(text(wire.get("/sporf/v1/keys/" + "0".repeat(32) + ".0")))
                .contains("a shared store or sticky routing");
    }

    @Test
    void onlyReads() throws Exception {
        assertThat(wire.send("POST", "/sporf/v1/identity", new byte[1]).statusCode())
                .isEqualTo(405);
    }
}
