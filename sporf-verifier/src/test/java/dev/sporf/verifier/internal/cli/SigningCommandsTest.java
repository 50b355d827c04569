package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.internal.publishing.Envelopes;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these command lines, a word with a dot is a file in the test's directory. */
class SigningCommandsTest {
    private static final String SIGN = "policy sign --policy policy.json --expires 7d -o out.json ";
    private static final String COSIGN = "policy cosign out.json --policy policy.json ";
    private static final String HAND_OVER = "policy handover --from A.pem --to B.pem --sequence 5 -o ab.json ";

    @TempDir
    Path directory;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(file("policy.json"), Envelopes.POLICY);
        for (char name : List.of('A', 'B', 'C')) {
            Files.writeString(file(name + ".key"), Envelopes.key(name).pem());
            Files.writeString(
                    file(name + ".pem"), Envelopes.key(name).publicKey().pem());
        }
    }

    @Test
    void aNewKeyIsPrivateAndNeverReplaced() throws Exception {
        String pem = run("publisher-key new.key").exits(0).out();
        assertThat(pem)
                .isEqualTo(PemFiles.readPrivate(file("new.key")).publicKey().pem());
        assertThat(Files.getPosixFilePermissions(file("new.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(run("publisher-key new.key").exits(2).out()).isEmpty();
        assertThat(run("publisher-key new.key --public").exits(0).out()).isEqualTo(pem);
        assertThat(openssl("pkey -in new.key -check -pubout")).contains(pem);
    }

    @ParameterizedTest
    @CsvSource({"1s, PT1S", "90m, PT90M", "12H, PT12H", "7d, P7D"})
    void aPolicyLastsAsLongAsAsked(String typed, Duration life) throws Exception {
        run("policy sign --policy policy.json --key A.key --sequence 3 -o out.json --expires " + typed)
                .exits(0);
        PolicyTerm term = open("A").term();
        assertThat(term)
                .isEqualTo(new PolicyTerm(3, term.issued(), term.issued().plus(life)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "0s", "-1d", "1M", "1w", "3651d", "99999999999999999999d"})
    void anUnclearLifeIsRefused(String typed) {
        assertThat(refused("policy sign --policy policy.json --key A.key --sequence 3 -o out.json --expires=" + typed))
                .contains("s, m, h or d");
    }

    @Test
    void theSequenceCountsOnAndALowerOneIsOnlyWarnedOf() throws Exception {
        assertThat(refused(SIGN + "--key A.key")).contains("--sequence");
        assertThat(refused(SIGN + "--key A.key --sequence -1")).contains("from 0");
        assertThat(refused(SIGN + "--sequence 1")).contains("--key");
        done(SIGN + "--key A.key --sequence 7");
        assertThat(done(SIGN + "--key A.key")).contains("policy 8").doesNotContain("warning");
        assertThat(done(SIGN + "--key A.key --sequence 8")).contains("warning: it replaces policy 8");
        assertThat(done(SIGN + "--key B.key --sequence 2")).contains("other keys");
        assertThat(open("B").sequence()).isEqualTo(2);
    }

    @Test
    void anotherSitesPolicyIsWarnedOf() throws Exception {
        String machine = "{'name':'w','role':'web','root':'tpm','baseline':'b','attestationKey':'"
                + Envelopes.key('W').publicKey().encoded() + "','origins':['https://%s.example']}";
        String policy = ("{'version':1,'baselines':{'b':{}},'machines':[" + machine + "]}").replace('\'', '"');
        Files.writeString(file("policy.json"), policy.formatted("shop"));
        done(SIGN + "--key A.key --sequence 1");
        assertThat(done(SIGN + "--key A.key")).doesNotContain("warning");
        Files.writeString(file("policy.json"), policy.formatted("staging"));
        assertThat(done(SIGN + "--key A.key")).contains("A key signs one policy");
    }

    @Test
    void noKeyOrPolicyIsWrittenOver() throws Exception {
        done(SIGN + "--key A.key --sequence 1");
        for (String precious : List.of("policy.json", "A.key", "B.key", "A.pem")) {
            byte[] before = Files.readAllBytes(file(precious));
            refused(SIGN.replace("out.json", precious) + "--key A.key --sequence 1");
            refused(HAND_OVER.replace("ab.json", precious));
            refused(COSIGN + "--to-sign " + precious);
            assertThat(file(precious)).hasBinaryContent(before);
        }
        refused(HAND_OVER.replace("ab.json", "out.json"));
        refused(COSIGN + "--to-sign out.json");
        assertThat(refused("policy merge policy.json --policy out.json")).contains("this is a signed policy");
        assertThat(refused(SIGN.replace("policy.json", "out.json") + "--key B.key"))
                .contains("policy cosign");
        assertThat(open("A").sequence()).isEqualTo(1);
    }

    @Test
    void aSecondPublisherSignsOnlyThePolicyThatWasReviewed() throws Exception {
        done(SIGN + "--key A.key --sequence 1");
        Files.writeString(file("other.json"), Envelopes.POLICY.replace("1,", "1,\"maxAgeSeconds\":9,"));
        assertThat(refused("policy cosign out.json --key B.key")).contains("--policy");
        assertThat(refused("policy cosign out.json --key B.key --policy other.json"))
                .contains("nothing was signed");
        done(COSIGN + "--key A.key");
        assertThatThrownBy(() -> open("ABC/2")).hasMessageStartingWith("wrong-publisher");

        Files.writeString(file("policy.json"), "\uFEFF" + Envelopes.POLICY.replace(",", ",\r\n"), UTF_16LE);
        done(COSIGN + "--key B.key");
        assertThat(open("ABC/2").envelope().envelope().signatures()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ecparam -name prime256v1 -genkey", "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256"})
    void opensslCanBeTheKeyService(String generate) throws Exception {
        openssl(generate + " -out kms.key");
        openssl("pkey -in kms.key -pubout -out kms.pem");
        assertThat(run("publisher-key kms.key --public").out()).isEqualTo(Files.readString(file("kms.pem")));
        done(SIGN + "--unsigned --sequence 1");
        done(COSIGN + "--to-sign message.bin");
        openssl("dgst -sha256 -sign kms.key -out der.sig message.bin");
        Files.writeString(
                file("text.sig"), Base64.getMimeEncoder().encodeToString(Files.readAllBytes(file("der.sig"))));

        assertThat(refused("policy cosign out.json --signature der.sig --publisher A.pem"))
                .contains("not --publisher's");
        done("policy cosign out.json --signature text.sig --publisher kms.pem");
        done("policy cosign out.json --signature der.sig --publisher kms.pem");
        SignedPolicy signed = SignedPolicy.open(
                Files.readAllBytes(file("out.json")), PemFiles.readPublishers(List.of(file("kms.pem")), 1));
        assertThat(signed.envelope().envelope().signatures()).hasSize(1);

        done(SIGN + "--key kms.key");
        assertThat(refused("policy cosign out.json --signature der.sig --publisher kms.pem"))
                .contains("policy 2");
        done(COSIGN + "--to-sign message.bin");
        signed = SignedPolicy.open(Files.readAllBytes(file("out.json")), signed.publishers());
        Files.write(
                file("ours.sig"),
                signed.envelope().envelope().signatures().get(0).sig().toArray());
        openssl("dgst -sha256 -verify kms.pem -signature ours.sig message.bin");
    }

    @ParameterizedTest
    @CsvSource({
        "genpkey -algorithm ED25519, another kind",
        "ecparam -name secp256k1 -genkey, another kind",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384, another kind",
        "pkey -in A.key -aes128 -passout pass:secret, encrypted",
        "ec -in A.key -aes128 -passout pass:secret, encrypted",
        "pkey -in A.key -pubout, PUBLIC KEY"
    })
    void aKeyThatCannotSignIsNamed(String generate, String complaint) throws Exception {
        openssl(generate + " -out odd.key");
        assertThat(refused(SIGN + "--sequence 1 --key odd.key")).contains("odd.key", complaint);
    }

    @Test
    void aHandoverNeedsBothSidesAndThenRidesWithEveryPolicy() throws Exception {
        done(SIGN + "--key A.key --sequence 4");
        assertThat(done(HAND_OVER + "--key A.key")).contains("yet to be signed");
        assertThat(refused(SIGN + "--key B.key --handover ab.json")).contains("yet to be signed");
        assertThat(refused("policy cosign ab.json --key C.key")).contains("neither side");
        assertThat(done("policy cosign ab.json --key B.key")).contains("complete");
        assertThat(refused(SIGN + "--key A.key --handover ab.json")).contains("after its handover");
        assertThat(refused(SIGN + "--key B.key --handover ab.json --sequence 4"))
                .contains("from 5 on");
        assertThat(done(SIGN + "--key B.key --handover ab.json")).doesNotContain("warning");
        done(SIGN + "--key B.key");
        assertThat(open("A").sequence()).isEqualTo(6);

        String next = "policy handover --to B.pem --to C.pem --sequence 7 -o bc.json --key B.key --key C.key --from ";
        assertThat(refused(next + "B.pem")).contains("--to-threshold");
        done(next + "C.pem --to-threshold 2");
        assertThat(refused(SIGN + "--key B.key --handover bc.json")).contains("the one before it");
        done(next + "B.pem --to-threshold 2");
        assertThat(done(SIGN + "--key B.key --handover bc.json --handover ab.json"))
                .contains("until 2 of the keys");
        done(COSIGN + "--key C.key");
        assertThat(open("A").publishers()).isEqualTo(Envelopes.pin("BC/2"));
    }

    @Test
    void noHandoverGoesBackToEarlierPublishers() throws Exception {
        done(HAND_OVER + "--key A.key --key B.key");
        done(SIGN + "--key B.key --handover ab.json --sequence 5");
        done("policy handover --from B.pem --to A.pem --sequence 6 -o ba.json --key A.key --key B.key");

        assertThat(refused(SIGN + "--key A.key --handover ba.json")).contains("could be replayed", "a new key");
        assertThat(open("A").sequence()).isEqualTo(5);
    }

    @Test
    void checkShowsAnEndThatIsNearOrPast() throws Exception {
        String check = "policy check --policy out.json";
        done(SIGN + "--key A.key --sequence 1");
        Run sound = run(check + " --publisher A.pem").exits(0);
        assertThat(sound.out()).contains("sequence 1, until 20", "is valid");
        assertThat(sound.err()).doesNotContain("expire", "not checked");
        assertThat(run(check + " --publisher B.pem").exits(1).err()).contains("wrong-publisher");

        done(SIGN.replace("7d", "1h") + "--key A.key");
        assertThat(done(check + " --publisher A.pem")).contains("policy 2 is about to expire");
        assertThat(done(check)).contains("policy 2 is about to expire", "not checked");

        HttpServer host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(Envelopes.policy(3, "A").write());
            }
        });
        host.start();
        try {
            String url = "http://localhost:" + host.getAddress().getPort() + "/policy";
            assertThat(run("policy check --publisher A.pem --policy " + url)
                            .exits(1)
                            .err())
                    .contains("policy-expired: policy 3");
        } finally {
            host.stop(0);
        }
    }

    private SignedPolicy open(String pin) throws Exception {
        return SignedPolicy.open(Files.readAllBytes(file("out.json")), Envelopes.pin(pin));
    }

    private Path file(String name) {
        return directory.resolve(name);
    }

    private Run run(String line) {
        return Run.of(Arrays.stream(line.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> word.contains(".") ? file(word) : word)
                .toArray());
    }

    private String done(String line) {
        return run(line).exits(0).err();
    }

    private String refused(String line) {
        return run(line).exits(2).err();
    }

    private String openssl(String line) throws Exception {
        Programs.require("openssl", "openssl");
        Process process = new ProcessBuilder(("openssl " + line).split(" ", -1))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(file("openssl.log").toFile())
                .start();
        int exit = process.waitFor();
        String said = Files.readString(file("openssl.log"));
        assertThat(exit).as(said).isZero();
        return said;
    }
}
