package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestQuoter;
import java.nio.charset.Charset;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyReaderTest {
    private static final Bytes KEY = new TestQuoter().attestationKey();
    private static final Hash JAR = Sha256.of(new byte[] {1});

    static final String POLICY = """
            { "version": 1, "maxAgeSeconds": 20,
              "machines": [
                { "name": "web-1", "role": "web", "root": "first-use", "baseline": "shop",
                  "attestationKey": "%1$s",
                  "origins": ["https://shop.example"] },
                { "name": "clock", "role": "time", "root": "software", "baseline": "clock",
                  "attestationKey": "%1$s" } ],
              "baselines": { "clock": {}, "shop": {
                "pcrs": { "7": ["%2$s"] },
                "ima": { "digests": { "/opt/café.jar": ["sha256:%2$s"] },
                  "required": ["/opt/café.jar"], "excludes": ["/var/log/**"], "allowViolations": false } } } }
            """.formatted(KEY.base64(), JAR.hex());

    private final PolicyDocument policy = PolicyReader.read(POLICY);
    private final Machine web = policy.machines().get(0);
    private final LogBaseline ima = policy.baseline(web).log(LogName.IMA).orElseThrow();

    @Test
    void findsAMachineByKeyAndRole() {
        assertThat(policy.machine(web.key().machine(), Role.WEB)).contains(web);
        assertThat(policy.machine(web.key().machine(), Role.TIME).map(Machine::name))
                .contains("clock");
        assertThat(policy.machine(JAR, Role.WEB)).isEmpty();
        assertThat(policy.maxAgeSeconds()).isEqualTo(20);
        assertThat(policy.schemes()).containsExactly("ecdsa-p256-sha256");
        assertThat(policy.baseline(web).pcrs()).isEqualTo(Map.of(7, Set.of(JAR)));
        assertThat(policy.baseline(web).log(LogName.APPLICATION)).isEmpty();
    }

    @Test
    void absentOriginsAreAnyAndAnEmptyListIsNone() {
        assertThat(web.speaksFor("https://shop.example")).isTrue();
        assertThat(web.speaksFor("http://shop.example")).isFalse();
        assertThat(policy.machines().get(1).speaksFor("https://any.example")).isTrue();
        Machine silenced = PolicyReader.read(POLICY.replace("\"https://shop.example\"", ""))
                .machines()
                .get(0);
        assertThat(silenced.speaksFor("https://shop.example")).isFalse();
    }

    @Test
    void allowsADigestUnderItsNameOrAnExcludedName() {
        assertThat(ima.allows(LogEntry.of("/opt/café.jar", JAR))).isTrue();
        assertThat(ima.allows(LogEntry.of("/opt/café.jar", Hash.ZERO))).isFalse();
        assertThat(ima.allows(LogEntry.of("/opt/other.jar", JAR))).isFalse();
        assertThat(ima.allows(LogEntry.of("/var/log/a", Hash.ZERO))).isTrue();
    }

    @Test
    void aViolationIsAllowedByItsFlagAlone() {
        byte[] bytes = LogEntry.of("/var/log/a", JAR).bytes();
        Arrays.fill(bytes, 4, 24, (byte) 0);
        LogEntry violation = new LogReader(bytes).next();
        assertThat(ima.allows(violation)).isFalse();
        assertThat(new LogBaseline(Map.of(), List.of(), List.of(), true).allows(violation))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-8, false", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false"})
    void readsWhatWindowsSaves(String charset, boolean marked) {
        String saved = (marked ? "\uFEFF" : "") + POLICY.replace("\n", "\r\n");
        assertThat(PolicyReader.read(saved.getBytes(Charset.forName(charset)))).isEqualTo(policy);
    }

    @Test
    void readsWhatPeoplePaste() {
        String upper = JAR.hex().toUpperCase(Locale.ROOT);
        String pasted = POLICY.replace("sha256:" + JAR.hex(), "SHA256:" + upper)
                .replace(JAR.hex(), "0x" + upper)
                .replace("https://shop.example", "HTTPS://Shop.Example:443/")
                .replace(KEY.base64(), "-----BEGIN PUBLIC KEY-----\\n" + KEY + "\\n-----END PUBLIC KEY-----\\n");
        assertThat(PolicyReader.read(pasted)).isEqualTo(policy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxAgeSeconds    | maxAge                 | (line 1): unknown field "maxAge"; did you mean "maxAgeSeconds"?
            "version"        | "verison"              | (line 1): unknown field "verison"; did you mean "version"?
            origins          | origin                 | (line 5): unknown field "origin"; did you mean "origins"?
            "pcrs"           | "PCRs"                 | (line 9): unknown field "PCRs"; did you mean "pcrs"?
            allowViolations  | allow_violations       | (line 11): unknown field "allow_violations"; did you mean "allowV
            excludes         | comment                | unknown field "comment"; known are digests, required
            "version": 1     | "version": 3, "new": 1 | version 3 is newer than this verifier
            "version": 1     | "version": 0           | expected 1
            "version": 1,    | ''                     | "version" is missing
            : 20             | : 0                    | expected from 1 to
            : 20             | : 9007199254740992     | expected from 1 to
            : 20             | : "20"                 | expected a number
            "clock": {}      | "clock": {}, "clock": {} | line 8: Duplicate field
            "baseline": "shop" | "baseline": "shpo"   | (line 3): unknown baseline "shpo"; did you mean "shop"?
            "role": "time"   | "role": "web"          | (line 7): this key is already listed in the role web, as "web-1"
            first-use        | firstUse               | did you mean "first-use"?
            shop.example     | shop.example/api       | is not an origin
            shop.example     | *.example              | is not an origin
            shop.example     | shop.example:70000     | is not from 1 to 65535
            https://shop     | shop                   | is not an origin
            sha256:          | ''                     | expected a digest with its algorithm
            sha256:          | sha256:ab              | a sha256 digest has 64 hex digits, not 66
            "7": ["          | "7": ["ab              | 64 hex digits
            "7"              | "07"                   | a PCR's number
            false            | "false"                | expected true or false
            """)
    void namesTheMistake(String right, String wrong, String message) {
        assertThatThrownBy(() -> PolicyReader.read(POLICY.replace(right, wrong)))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesAnotherKindOfKey() throws Exception {
        byte[] key = KeyPairGenerator.getInstance("Ed25519")
                .generateKeyPair()
                .getPublic()
                .getEncoded();
        assertThatThrownBy(() -> PolicyReader.read(
                        POLICY.replace(KEY.base64(), Bytes.of(key).base64())))
                .hasMessageContainingAll("machines[0].attestationKey (line 4)", "Ed25519");
    }

    @Test
    void writesWhatItReads() {
        byte[] written = PolicyWriter.write(policy);
        assertThat(PolicyReader.read(written)).isEqualTo(policy);
        assertThat(PolicyWriter.write(PolicyReader.read(written))).isEqualTo(written);
    }

    @Property(seed = "11", tries = 1000)
    void aDamagedPolicyIsRefusedOrCanBeWrittenBack(@ForAll @IntRange(max = 5000) int at, @ForAll byte value) {
        byte[] damaged = POLICY.getBytes(UTF_8);
        damaged[at % damaged.length] = value;
        PolicyDocument read;
        try {
            read = PolicyReader.read(damaged);
        } catch (MalformedException e) {
            assertThat(e.getMessage()).doesNotContainPattern("\\p{Cntrl}");
            return;
        }
        assertThat(PolicyReader.read(PolicyWriter.write(read))).isEqualTo(read);
    }
}
