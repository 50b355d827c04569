package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmMaker;
import dev.sporf.verifier.internal.enrolment.X509Files;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Enrols servers on swtpms that are provisioned as clouds and makers do it. Keys come from tpm2-tools. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class CloudEnrolmentTest {
    private static final int HANDLE = 0x81000003;

    private TpmMaker maker;
    private Swtpm tpm;
    private Path directory;
    private Path policy;

    @BeforeAll
    void start(@TempDir Path shared) throws Exception {
        maker = new TpmMaker(shared.resolve("maker"));
        maker.make("for-its-authority").close();
        tpm = Swtpm.start(shared.resolve("without-certificates"));
    }

    @BeforeEach
    void reset(@TempDir Path fresh) {
        directory = fresh;
        policy = fresh.resolve("policy.json");
    }

    @AfterAll
    void stop() {
        tpm.close();
    }

    @Test
    void aKeyFromTheCloudsApiEarnsTheRootTpmOnlyForTheTpmThatHoldsIt() throws Exception {
        Path rsa = answerOfApi(tpm, "rsa");
        Path ecc = answerOfApi(tpm, "ecc384");
        Path foreign;
        try (Swtpm other = Swtpm.start(directory.resolve("other"))) {
            foreign = answerOfApi(other, "rsa");
        }
        try (TestServer server =
                        TestServer.start(directory, settings().enrolment(true).build());
                AlteringProxy proxy = new AlteringProxy(server.url(""))) {
            assertThat(enroll(server, "--ek-pub", foreign, "--first-use")
                            .exits(1)
                            .err())
                    .contains("given as --ek-pub");
            proxy.alterAnswer = json -> json.contains("\"secret\"") ? "{\"secret\":\"AAAA\"}" : json;
            assertThat(Run.of("enroll", proxy.url(), "--policy", policy, "--identity-only", "--ek-pub", rsa)
                            .exits(1)
                            .err())
                    .contains("not shown to live in the TPM");
            assertThat(enroll(server, "--ek-pub", rsa, "--ek-pub", ecc).exits(2).err())
                    .contains("one for each URL");
            assertThat(enroll(server, "--ek-pub", rsa, "--ca", maker.root())
                            .exits(2)
                            .err())
                    .contains("leave out --ca");
            assertThat(enroll(server, "--ek-pub", maker.root()).exits(2).err()).contains("--ek-pub", "PUBLIC KEY");
            assertThat(policy).doesNotExist();

            for (Path key : List.of(rsa, ecc)) {
                enroll(server, "--ek-pub", key).exits(0);
                assertSealedByTpm(server);
                Files.delete(policy);
            }
        }
    }

    @Test
    void aTimeServerWithAnEndorsementPasswordIsNamedByItsKeyToo() throws Exception {
        Path webKey = answerOfApi(tpm, "ecc");
        try (Swtpm clockTpm = Swtpm.start(directory.resolve("clock"))) {
            Path clockKey = answerOfApi(clockTpm, "rsa");
            maker.persist(clockTpm, HANDLE);
            maker.tool(clockTpm, "tpm2_changeauth", "-c", "endorsement", "hunter2");
            List<String> command = List.of(
                    "env",
                    "SPORF_ENDORSEMENT_PASSWORD=hunter2",
                    Programs.java(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    Programs.classPath(),
                    "dev.sporf.timeserver.Main",
                    "--host=127.0.0.1",
                    "--port=0",
                    "--enrolment",
                    "--time-template=0x81000003",
                    "--tpm=" + clockTpm.device());
            try (Service clock = Service.start(directory, command)) {
                String url = clock.awaitOutput("attested time at (\\S+) ");
                try (TestServer server = TestServer.start(
                        directory,
                        settings().enrolment(true).timeUrl(URI.create(url)).build())) {
                    assertThat(enroll(server, "--ek-pub", webKey, "--time-url", url)
                                    .exits(2)
                                    .err())
                            .contains("time authority");

                    enroll(server, "--ek-pub", webKey, "--time-url", url, "--time-ek-pub", clockKey)
                            .exits(0);
                    assertSealedByTpm(server);
                }
            }
        }
    }

    @Test
    void onePersistentKeyServesBothRolesAlsoUnderAnIssuer() throws Exception {
        Path certificate = maker.certify(maker.persist(tpm, HANDLE));
        Object[] certified = {"--ak-cert", certificate, "--ca", maker.issuer()};
        try (TestServer server =
                TestServer.start(directory, settings().webTemplate(HANDLE).build())) {
            enroll(server, certified).exits(0);
            assertSealedByTpm(server);
        }
        Files.delete(policy);

        Path key = directory.resolve("fleet.key");
        Path pem = Files.writeString(
                directory.resolve("fleet.pem"),
                Run.of("issuer-key", key).exits(0).out());
        try (TestServer first = TestServer.start(directory, settings().build());
                TestServer node = TestServer.start(
                        directory, settings().webTemplate(HANDLE).build())) {
            enroll(first, "--first-use").exits(0);
            JsonValue machines = TestData.json(policy).get("machines");
            Run.of(
                            "policy",
                            "issuer",
                            "fleet",
                            "--key",
                            pem,
                            "--origin",
                            node.url(""),
                            "--policy",
                            policy,
                            "--baseline",
                            machines.items().get(0).get("baseline").text(),
                            "--time-baseline",
                            machines.items().get(1).get("baseline").text())
                    .exits(0);
            enroll(node, certified, "--issuer-key", key, "-o", directory.resolve("state/certificate.json"))
                    .exits(0);
            await().untilAsserted(() -> assertSealedByTpm(node));
        }
    }

    @Test
    void aMakersCertificateMayHaveAHeaderAndItsIssuerBeStoredButNotTrusted() throws Exception {
        Bytes key = maker.endorsementKey(tpm, "ecc");
        byte[] der = der(maker.certify(key));
        store(
                0x01C0000A,
                new Encoder()
                        .u16(0x1001)
                        .u8(0)
                        .u16(der.length + 2)
                        .u16(0x1002)
                        .raw(der)
                        .raw(new byte[9])
                        .toArray());
        byte[] chain =
                new Encoder().raw(der(maker.issuer())).raw(der(maker.root())).toArray();
        store(0x01C00100, Arrays.copyOf(chain, chain.length / 3));
        store(0x01C00101, Arrays.copyOfRange(chain, chain.length / 3, chain.length));
        Path unrelated = maker.certify(maker.endorsementKey(tpm, "ecc384"));

        try (TestServer server =
                TestServer.start(directory, settings().enrolment(true).build())) {
            assertThat(enroll(server, "--ek", Sha256.of(key.toArray()), "--ca", unrelated)
                            .exits(1)
                            .err())
                    .contains("no --ca is that issuer");
            enroll(server, "--ek", Sha256.of(key.toArray()), "--ca", maker.root())
                    .exits(0);
            assertSealedByTpm(server);
        }
    }

    private void store(int index, byte[] content) throws Exception {
        maker.store(tpm, index, Files.write(directory.resolve("nv"), content));
    }

    private static byte[] der(Path pem) throws Exception {
        return X509Files.read(Files.readAllBytes(pem)).get(0).getEncoded();
    }

    private Path answerOfApi(Swtpm instance, String algorithm) throws Exception {
        JsonObject answer = new JsonObject().put("KeyValue", maker.endorsementKey(instance, algorithm));
        return Files.writeString(Files.createTempFile(directory, "ek", ".json"), answer.toString());
    }

    private SporfSettings.Builder settings() {
        return TestServer.settings(directory).tpmDevice(tpm.device());
    }

    private Run enroll(TestServer server, Object... options) {
        return Run.of("enroll", server.url(""), "--policy", policy, options);
    }

    private void assertSealedByTpm(TestServer server) {
        JsonValue verdict = Run.of("fetch", server.url("/api/x"), "--policy", policy, "--json")
                .exits(0)
                .json();
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        assertThat(verdict.get("root").text()).isEqualTo("tpm");
    }
}
