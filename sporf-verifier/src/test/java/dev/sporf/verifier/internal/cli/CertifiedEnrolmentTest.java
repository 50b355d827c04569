package dev.sporf.verifier.internal.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SporfSettings;
import dev.sporf.TestDaemon;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.EndorsementKey;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmMaker;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.RootKind;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Enrols real servers on swtpms that have endorsement certificates. Fingerprints come from tpm2-tools. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class CertifiedEnrolmentTest {
    private final Map<String, Bytes> keys = new HashMap<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private TpmMaker maker;
    private Swtpm tpm;
    private TestServer server;
    private Offer offer;
    private AlteringProxy proxy;
    private Path directory;
    private Path policy;

    @BeforeAll
    void start(@TempDir Path shared) throws Exception {
        maker = new TpmMaker(shared.resolve("maker"));
        tpm = open(maker.make("web"));
        for (String algorithm : List.of("rsa", "ecc", "ecc384")) {
            keys.put(algorithm, maker.endorsementKey(tpm, algorithm));
        }
        server = open(TestServer.start(
                shared,
                TestServer.settings(shared)
                        .tpmDevice(tpm.device())
                        .enrolment(true)
                        .build()));
        offer = Offer.read(Json.parse(
                AlteringProxy.get(server.url("/sporf/v1/enrolment").toString()).body()));
        proxy = open(new AlteringProxy(server.url("")));
    }

    @BeforeEach
    void reset(@TempDir Path fresh) {
        directory = fresh;
        policy = fresh.resolve("policy.json");
        proxy.alterUrl = url -> url;
        proxy.alterAnswer = json -> json;
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : opened) {
            part.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsa", "ecc384"})
    void aStoredCertificateEarnsTheRootTpm(String algorithm) throws Exception {
        Run run = enroll(server, "--ek", fingerprint(algorithm), "--ca", maker.root(), "--chain", maker.issuer())
                .exits(0);

        assertThat(run.err())
                .contains("A baseline taken from a live host is taken on trust")
                .doesNotContain("first-use");
        assertThat(rootOfVerdict(server)).isEqualTo("tpm");
        assertThat(read().baselines().values())
                .allSatisfy(baseline -> assertThat(baseline.pcrs()).containsKeys(0, 4, 7, 9));
        assertThat(maker.handles(tpm)).isBlank();
    }

    @Test
    void aCertificateThatTheTpmLacksIsGiven() throws Exception {
        Object[] named = {
            "--ek",
            "SHA256:" + fingerprint("ecc").toUpperCase(Locale.ROOT).replaceAll("(..)(..)", "$1:$2 "),
            "--ca",
            maker.issuer()
        };
        assertThat(enroll(server, named).exits(1).err()).contains("stores no certificate", "--ek-cert");

        enroll(server, named, "--ek-cert", maker.certify(keys.get("ecc"))).exits(0);
        assertThat(rootOfVerdict(server)).isEqualTo("tpm");
    }

    @Test
    void enrollingAgainRaisesFirstUseAndNeverLowersIt() throws IOException {
        assertThat(enroll(server).exits(2).err()).contains("--ek and --ca", "--first-use");
        enroll(server, "--first-use").exits(0);
        assertThat(rootOfVerdict(server)).isEqualTo("first-use");

        assertThat(enroll(server, named()).exits(0).out()).contains("from first-use to tpm");
        assertThat(enroll(server, "--first-use").exits(0).out()).contains("nothing changed");
        assertThat(read().machines()).extracting(Machine::root).containsExactly(RootKind.TPM, RootKind.TPM);
    }

    @Test
    void aTimeServerEnrolsTheSameWay() throws Exception {
        Swtpm clockTpm = open(maker.make("time"));
        Bytes clouds = maker.provision(clockTpm, 0x01c10003, TpmMaker.ECC_KEY, TpmMaker.ATTESTING);
        try (Service clock = Service.start(
                directory,
                List.of(
                        Programs.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Programs.classPath(),
                        "dev.sporf.timeserver.Main",
                        "--host=127.0.0.1",
                        "--port=0",
                        "--enrolment",
                        "--time-template=0x01c10003",
                        "--tpm=" + clockTpm.device()))) {
            String url = clock.awaitOutput("attested time at (\\S+) ");
            String clockKey = clock.awaitOutput("Endorsement key (\\w+) \\(ECC P-384");
            SporfSettings settings = TestServer.settings(directory)
                    .tpmDevice(tpm.device())
                    .timeUrl(URI.create(url))
                    .enrolment(true)
                    .build();
            try (TestServer web = TestServer.start(directory, settings)) {
                assertThat(enroll(web, named()).exits(2).err())
                        .contains("The server's time authority", "--time-url and --time-ek");
                assertThat(enroll(web, named(), "--time-url", url, "--time-ek", fingerprint("rsa"))
                                .exits(1)
                                .err())
                        .contains("given as --time-ek");
                assertThat(enroll(server, named(), "--time-url", url, "--time-ek", clockKey)
                                .exits(1)
                                .err())
                        .contains("the time key that signed", "sporf.time.url");
                assertThat(policy).doesNotExist();

                enroll(web, named(), "--time-url", url, "--time-ek", clockKey).exits(0);
                assertThat(rootOfVerdict(web)).isEqualTo("tpm");
                assertThat(read().machines())
                        .extracting(machine -> machine.key().encoded())
                        .contains(clouds);
            }
        }
    }

    @Test
    void certificatesForTheAttestationKeysNeedNoActivation() throws Exception {
        Path web = maker.certify(PublicArea.parse(area(Role.WEB)).publicKey());
        Path time = maker.certify(PublicArea.parse(area(Role.TIME)).publicKey());
        assertRefused("sporf.tpm.web-template", "--ak-cert", maker.certify(keys.get("rsa")), "--ca", maker.issuer());
        assertRefused("add it with --ca", "--ak-cert", web, "--ca", maker.root());
        assertThat(enroll(server, "--ak-cert", web, "--ca", maker.issuer())
                        .exits(2)
                        .err())
                .contains("time authority");

        enroll(server, "--ak-cert", web, "--ak-cert", time, "--ca", maker.issuer())
                .exits(0);
        assertThat(rootOfVerdict(server)).isEqualTo("tpm");
    }

    @Test
    void aCloudsKeysAreUsedFromItsTemplates() throws Exception {
        Path web = maker.certify(maker.provision(tpm, 0x01c10001, TpmMaker.RSA_KEY, TpmMaker.ATTESTING));
        Path time = maker.certify(maker.provision(tpm, 0x01c10003, TpmMaker.ECC_KEY, TpmMaker.ATTESTING));
        SporfSettings settings = TestServer.settings(directory)
                .tpmDevice(tpm.device())
                .webTemplate(0x01c10001)
                .timeTemplate(0x01c10003)
                .build();
        try (TestServer cloud = TestServer.start(directory, settings)) {
            enroll(cloud, "--ak-cert", web, "--ak-cert", time, "--ca", maker.root(), "--chain", maker.issuer())
                    .exits(0);
            assertThat(rootOfVerdict(cloud)).isEqualTo("tpm");
        }
    }

    @Test
    void refusesACertificateForTheSoftwareRoot() throws Exception {
        proxy.alterAnswer = json -> json.replace("\"software\":false", "\"software\":true");
        Path web = maker.certify(PublicArea.parse(area(Role.WEB)).publicKey());
        assertRefused("is the software root's", "--ak-cert", web, "--ca", maker.issuer());
    }

    @Test
    void aChainIsNotTrustedByItself() throws Exception {
        Path unrelated = maker.certify(keys.get("ecc384"));
        Object[] chain = {"--chain", maker.issuer(), "--chain", maker.root()};
        assertRefused("issuer \"CN=swtpm-localca-rootca\"", "--ek", fingerprint("rsa"), "--ca", unrelated, chain);
    }

    @Test
    void refusesAChainThroughWhatIsNoAuthority() throws Exception {
        Path holder = directory.resolve("holder.pem");
        Path certificate = maker.certifyWithoutAuthority(keys.get("rsa"), holder);
        assertRefused("not a CA certificate", named(), "--chain", holder, "--ek-cert", certificate);
    }

    @Test
    void refusesAnotherFingerprint() {
        assertRefused(
                "no endorsement key with the fingerprint given as --ek", "--ek", Hash.ZERO, "--ca", maker.issuer());
    }

    @Test
    void refusesAnIssuerThatWasNotNamed() {
        assertRefused("leads to the issuer \"CN=swtpm-localca\"", "--ek", fingerprint("rsa"), "--ca", maker.root());
    }

    @Test
    void refusesACertificateForAnotherKey() {
        proxy.alterAnswer = json -> json.replace(certificate(0), certificate(2));
        assertRefused("certifies another key", named());
        proxy.alterAnswer = json -> json.replace(certificate(0), "AAAA");
        assertRefused("cannot be read", named());
    }

    @Test
    void refusesAnEpochFromAKeyOutsideTheTpm() throws IOException {
        try (StagedServer other = new StagedServer()) {
            proxy.alterUrl = url -> url.endsWith("/identity") ? other.url() + "/sporf/v1/identity" : url;
            assertRefused("the web key that signed the server's epoch is not one that the TPM offers", named());
        }
    }

    @ParameterizedTest
    @CsvSource({"fixedTPM, 1", "fixedParent, 4", "sensitiveDataOrigin, 5", "restricted, 16", "sign, 18"})
    void refusesAKeyWithoutAnAttribute(String attribute, int bit) {
        flipAttribute(Role.WEB, bit);
        assertRefused("lacks the attribute " + attribute + ",", named());
    }

    @ParameterizedTest
    @ValueSource(strings = {"WEB", "TIME"})
    void refusesAPublicAreaThatTheTpmDoesNotHold(Role role) throws Exception {
        int noDa = 10;
        flipAttribute(role, noDa);
        assertRefused("its " + role + " key is not shown to live in the TPM", named());
        assertThat(maker.handles(tpm)).isBlank();
    }

    @Test
    void refusesTheSecretOfAnEarlierEnrolment() {
        AtomicReference<String> earlier = new AtomicReference<>();
        proxy.alterAnswer =
                json -> json.contains("\"secret\"") && !earlier.compareAndSet(null, json) ? earlier.get() : json;
        assertRefused("did not return the credential's secret, so its time key", named());
    }

    @Test
    void aDaemonsTpmIsEnrolledThroughItsApplication() throws IOException {
        try (TestDaemon daemon = TestDaemon.prepare(
                                directory, "sporf.tpm.device=" + tpm.device(), "sporf.enrolment.enabled=true")
                        .start();
                TestServer web = TestServer.start(directory, daemon.client().build())) {
            assertThat(enroll(web, named()).exits(2).err()).contains("--identity-only");
            enroll(web, named(), "--identity-only").exits(0);
            assertThat(rootOfVerdict(web)).isEqualTo("tpm");
        }
    }

    @Test
    void enrolmentIsOffUnlessSwitchedOn() throws IOException {
        try (TestServer off = TestServer.start(
                directory,
                TestServer.settings(directory).tpmDevice(tpm.device()).build())) {
            assertThat(enroll(off, named(), "--first-use").exits(3).err()).contains("sporf.enrolment.enabled=true");
            assertThat(AlteringProxy.get(
                                    off.url("/sporf/v1/enrolment/activation").toString())
                            .statusCode())
                    .isEqualTo(404);
            assertThat(policy).doesNotExist();
        }
    }

    @Test
    void junkLeavesTheTpmAsItWas() throws Exception {
        Bytes junk = Bytes.of(new byte[34]);
        for (EndorsementKey key : offer.endorsementKeys()) {
            for (int seedBytes : List.of(1, 256, 512, 513)) {
                ActivationChallenge challenge =
                        new ActivationChallenge(Role.WEB, key.fingerprint(), junk, junk, Bytes.of(new byte[seedBytes]));
                URI url = server.url("/sporf/v1/enrolment/activation?" + challenge.toQuery());
                assertThat(AlteringProxy.get(url.toString()).statusCode()).isEqualTo(400);
            }
        }
        assertThat(maker.handles(tpm)).isBlank();
        enroll(server, named()).exits(0);
    }

    @Test
    void wrongUsageNamesTheFlag() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes"), "no certificate");
        assertThat(enroll(server, "--ek", fingerprint("rsa")).exits(2).err()).contains("--ca is missing");
        assertThat(enroll(server, "--ca", maker.issuer(), "--first-use")
                        .exits(2)
                        .err())
                .contains("--ek is missing");
        assertThat(enroll(server, "--ek", "abc", "--ca", maker.issuer())
                        .exits(2)
                        .err())
                .contains("--ek takes");
        assertThat(enroll(server, named(), "--time-ek", Hash.ZERO).exits(2).err())
                .contains("--time-url");
        assertThat(enroll(server, named(), "--ca", notes).exits(2).err()).contains("--ca", "not an X.509");
        assertThat(policy).doesNotExist();
    }

    // With both flags that accept less, to show that nothing falls back.
    private void assertRefused(String why, Object... options) {
        Run run = Run.of(
                "enroll",
                proxy.url(),
                "--policy",
                policy,
                "--identity-only",
                "--first-use",
                "--allow-software",
                options);
        assertThat(run.exits(1).err()).contains(why);
        assertThat(policy).doesNotExist();
    }

    private void flipAttribute(Role role, int bit) {
        ByteBuffer changed = ByteBuffer.wrap(area(role).toArray());
        changed.putInt(4, changed.getInt(4) ^ (1 << bit));
        proxy.alterAnswer = json ->
                json.replace(area(role).base64(), Bytes.of(changed.array()).base64());
    }

    private Bytes area(Role role) {
        return requireNonNull(offer.attestationKeys().get(role));
    }

    private String certificate(int index) {
        return offer.endorsementKeys().get(index).certificate().orElseThrow().base64();
    }

    private String fingerprint(String algorithm) {
        return Sha256.of(requireNonNull(keys.get(algorithm)).toArray()).hex();
    }

    private Object[] named() {
        return new Object[] {"--ek", fingerprint("rsa"), "--ca", maker.issuer()};
    }

    private Run enroll(TestServer web, Object... options) {
        return Run.of("enroll", web.url(""), "--policy", policy, options);
    }

    private String rootOfVerdict(TestServer web) {
        JsonValue verdict = Run.of("fetch", web.url("/api/x"), "--policy", policy, "--json")
                .exits(0)
                .json();
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        return verdict.get("root").text();
    }

    private PolicyDocument read() throws IOException {
        return PolicyReader.read(Files.readAllBytes(policy));
    }

    private <T extends AutoCloseable> T open(T part) {
        opened.push(part);
        return part;
    }
}
