package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmMaker;
import dev.sporf.verifier.internal.confidential.ChipMaker;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Enrols a real server on a swtpm that stores, as Azure's vTPM does, a report under a test authority. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ConfidentialEnrolmentTest {
    private static final String INDEX = "0x01400001";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private TpmMaker tpms;
    private ChipMaker chips;
    private Swtpm tpm;
    private Bytes endorsementKey;
    private Bytes stranger;
    private String claims;
    private byte[] report;
    private Path root;
    private Path vcek;
    private TestServer server;
    private AlteringProxy proxy;
    private Path directory;
    private Path policy;

    @BeforeAll
    void start(@TempDir Path shared) throws Exception {
        tpms = new TpmMaker(shared.resolve("maker"));
        tpm = open(tpms.make("vm"));
        endorsementKey = tpms.endorsementKey(tpm, "rsa");
        KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
        rsa.initialize(2048);
        stranger = Bytes.of(rsa.generateKeyPair().getPublic().getEncoded());
        chips = new ChipMaker(shared);
        root = chips.root();
        vcek = chips.vcek();
        claims = ChipMaker.claims(stranger, endorsementKey);
        report = chips.report(claims, snp -> {});
        // As the paravisor defines it: the index's own password is not the guest's to know.
        String attributes = "authread|authwrite|ownerread|platformcreate|no_da";
        tpms.tool(tpm, "tpm2_nvdefine", INDEX, "-C", "p", "-p", "secret", "-s", report.length, "-a", attributes);
        tpms.tool(tpm, "tpm2_nvwrite", INDEX, "-P", "secret", "-i", Files.write(shared.resolve("report"), report));
        server = open(TestServer.start(shared, settings(shared).build()));
        proxy = open(new AlteringProxy(server.url("")));
    }

    @BeforeEach
    void reset(@TempDir Path fresh) {
        directory = fresh;
        policy = fresh.resolve("policy.json");
        proxy.alterAnswer = json -> json;
        proxy.alterUrl = url -> url;
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : opened) {
            part.close();
        }
    }

    @Test
    void aReportEarnsTheRootForBothKeys() throws Exception {
        enroll(server, asVm(), "--identity-only").exits(0);

        assertThat(rootOfVerdict(server)).isEqualTo("confidential-vm");
        assertThat(Files.readString(policy)).containsPattern("\"version\" ?: 2");
    }

    @Test
    void enrollingAgainRaisesTheRootAndNeverLowersIt() {
        enroll(server, asTpm()).exits(0);
        assertThat(rootOfVerdict(server)).isEqualTo("tpm");

        assertThat(enroll(server, asVm()).exits(0).out()).contains("from tpm to confidential-vm");
        assertThat(enroll(server, asTpm()).exits(0).out()).contains("nothing changed");
        assertThat(enroll(server).exits(0).out()).contains("nothing changed");
        assertThat(rootOfVerdict(server)).isEqualTo("confidential-vm");
    }

    @Test
    void anotherVmsReportIsRefused() throws Exception {
        offer(chips.report(ChipMaker.claims(endorsementKey, stranger), snp -> {}));
        assertRefused("binds another endorsement key", asVm());
    }

    @Test
    void aVmThatWasNotNamedIsRefused() {
        assertRefused(
                "no endorsement key with the fingerprint", "--ek", fingerprint(stranger), "--vcek", vcek, "--ca", root);
    }

    @Test
    void aServerThatOnlyCopiesTheVmsKeyAndReportIsRefused() throws Exception {
        String copied = Bytes.of(chips.report(ChipMaker.claims(stranger, stranger), snp -> {}))
                .base64();
        proxy.alterAnswer = json ->
                json.replace(Bytes.of(report).base64(), copied).replace(endorsementKey.base64(), stranger.base64());
        proxy.alterUrl = url -> url.replace(fingerprint(stranger), fingerprint(endorsementKey));
        assertRefused("credential's secret", "--ek", fingerprint(stranger), "--vcek", vcek, "--ca", root);
    }

    @Test
    void theReportIsJudgedAsTheOptionsSay() throws Exception {
        assertRefused("below --min-tcb", asVm(), "--min-tcb", "snp=25");
        assertRefused("not a pinned one", asVm(), "--paravisor", "ab".repeat(48));
        offer(chips.report(claims, snp -> snp.putLong(0x08, 0xB001F)));
        assertRefused("allows debugging", asVm());
        offer(new byte[] {1});
        assertRefused("HCLA", asVm());
    }

    @Test
    void withoutAReportACertifiedTpmDoesNotStandIn() {
        proxy.alterAnswer = json -> json.replace("hclReport", "other");
        assertRefused("offers no confidential VM's report", asVm(), "--ca", tpms.issuer());
    }

    @Test
    void wrongUsageNamesTheFlag() {
        assertThat(enroll(server, "--vcek", vcek, "--ca", root).exits(2).err()).contains("--vcek needs --ek");
        assertThat(enroll(server, asVm(), "--time-vcek", vcek).exits(2).err()).contains("needs --time-ek");
        assertThat(enroll(server, asTpm(), "--min-tcb", "snp=1").exits(2).err()).contains("need --vcek");
        assertThat(enroll(server, "--ek", fingerprint(endorsementKey), "--vcek", vcek)
                        .exits(2)
                        .err())
                .contains("--ca is missing");
    }

    @Test
    void aTimeServerEarnsItsOwnRoot() throws Exception {
        List<String> command = List.of(
                Programs.java(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Programs.classPath(),
                "dev.sporf.timeserver.Main",
                "--host=127.0.0.1",
                "--port=0",
                "--enrolment",
                "--tpm=" + tpm.device());
        try (Service clock = Service.start(directory, command)) {
            String url = clock.awaitOutput("attested time at (\\S+) ");
            try (TestServer web = TestServer.start(
                    directory, settings(directory).timeUrl(URI.create(url)).build())) {
                Object[] named = {asVm(), "--time-url", url, "--time-ek", fingerprint(endorsementKey)};
                enroll(web, named, "--ca", tpms.issuer()).exits(0);
                assertThat(rootOfVerdict(web)).isEqualTo("tpm");

                enroll(web, named, "--time-vcek", vcek).exits(0);
                assertThat(rootOfVerdict(web)).isEqualTo("confidential-vm");
            }
        }
    }

    @Test
    void aRenewalKeepsTheRootAndWarnsOfALowerIssuer() throws Exception {
        enroll(server, asVm()).exits(0);
        Path key = directory.resolve("fleet.key");
        Path pem = Files.writeString(
                directory.resolve("fleet.pem"),
                Run.of("issuer-key", key).exits(0).out());
        Object[] issuer = {"policy", "issuer", "fleet", "--key", pem, "--origin", server.url(""), "--policy", policy};
        Path certificate = directory.resolve("node.json");
        Object[] issued = {"--issuer-key", key, "-o", certificate};

        Run.of(issuer).exits(0);
        assertThat(enroll(server, issued).exits(0).err()).contains("--root confidential-vm");
        Run.of(issuer, "--root", "confidential-vm").exits(0);
        assertThat(enroll(server, issued).exits(0).err()).doesNotContain("--root confidential-vm");

        assertThat(CertificateOrder.read(certificate).certificates())
                .extracting(MachineCertificate::root)
                .containsOnly("confidential-vm");
    }

    private void offer(byte[] other) {
        proxy.alterAnswer =
                json -> json.replace(Bytes.of(report).base64(), Bytes.of(other).base64());
    }

    // With the flag that accepts less, to show that nothing falls back.
    private void assertRefused(String why, Object... options) {
        Run run = Run.of("enroll", proxy.url(), "--policy", policy, "--identity-only", "--first-use", options);
        assertThat(run.exits(1).err()).contains(why);
        assertThat(policy).doesNotExist();
    }

    private Object[] asVm() {
        return new Object[] {"--ek", fingerprint(endorsementKey), "--vcek", vcek, "--ca", root};
    }

    private Object[] asTpm() {
        return new Object[] {"--ek", fingerprint(endorsementKey), "--ca", tpms.issuer()};
    }

    private static String fingerprint(Bytes key) {
        return Sha256.of(key.toArray()).hex();
    }

    private SporfSettings.Builder settings(Path state) {
        return TestServer.settings(state).tpmDevice(tpm.device()).enrolment(true);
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

    private <T extends AutoCloseable> T open(T part) {
        opened.push(part);
        return part;
    }
}
