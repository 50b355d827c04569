package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.TestQuoter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyCheckCommandTest {
    private static final String SOUND = """
            {"version": 1, "machines": [
              {"name": "w", "role": "web", "attestationKey": "%1$s", "root": "tpm", "baseline": "b",
               "origins": ["https://a.example"]},
              {"name": "t", "role": "time", "attestationKey": "%1$s", "root":"tpm", "baseline": "b"}],
             "baselines": {"b": {"pcrs": {"4": ["%2$s"]},
               "ima": {"required": ["/a"], "excludes": ["/one"], "allowViolations": false,
                       "digests": {"/a": ["sha256:%2$s"]}}}}}
            """.formatted(new TestQuoter().attestationKey(), Hash.ZERO);

    private PolicyTool policy;

    @BeforeEach
    void start(@TempDir Path directory) {
        policy = new PolicyTool(directory);
    }

    @Test
    void aSoundPolicyHasNoWarning() throws IOException {
        Files.writeString(policy.file, SOUND);
        assertThat(policy.run("check", "--strict").exits(0).err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "root": "tpm"    | "root": "software"       | software root
            "root": "tpm"    | "root": "first-use"      | first use
            ,\\s+"origins".*] | ''                      | lists no origins
            "4": .*]         | ''                       | pins no boot PCRs
            "4"              | "7"                      | none of the boot PCRs
            "ima"            | "application"            | has no ima log
            \\["/a"]         | []                       | requires no file
            \\["/a"]         | ["boot_aggregate"]       | requires no file
            /one             | /tmp/**                  | wide exclude "/tmp/**"
            /one             | /a                       | both names and excludes
            false            | true                     | violations
            "/a":            | "unmeasured/absent":     | the places behind
            sha256:0{24}     | sha1:                    | weak or unknown
            "baselines": .   | "baselines": {"x": {},   | belongs to no machine
            ,\\s+."name": "t".*"b". | ''                | no time machine
            """)
    void eachWeaknessHasItsWarning(String sound, String weak, String warning) throws IOException {
        Files.writeString(policy.file, SOUND.replaceFirst(sound, weak));
        assertThat(policy.run("check").exits(0).err()).contains(warning).hasLineCount(1);
        policy.run("check", "--strict").exits(1);
    }

    @Test
    void theHelpSaysWhatItsExitCodesMean() {
        assertThat(Run.of("policy", "check", "--help").exits(0).out())
                .contains("check --strict a weakness")
                .doesNotContain("verified");
    }

    @Test
    void aMissingPolicyIsNotAValidOne() {
        assertThat(policy.run("check").exits(2).err()).contains("no such file");
    }
}
