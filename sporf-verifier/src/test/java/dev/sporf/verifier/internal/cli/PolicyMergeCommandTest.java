package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.RootKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PolicyMergeCommandTest extends PolicyFixture {
    @Test
    void anotherServerJoinsUnderANameOfItsOwn() throws IOException {
        Path theirs = directory.resolve("theirs.json");
        String name = policy.read().machines().get(0).name();
        try (StagedServer other = new StagedServer()) {
            enroll(other, theirs);
            String otherName = PolicyOption.read(theirs).machines().get(0).name();
            Files.writeString(theirs, Files.readString(theirs).replace(otherName, name));
            other.web.ima.add(LogEntry.of("/bin/java", A));

            assertThat(policy.change("merge", theirs)).contains("added the web machine \"" + name + "-2\"");
            policy.run("diff", other.url()).exits(0);
        }
        diff().exits(0);
        assertThat(policy.change("merge", theirs)).startsWith("nothing changed");
    }

    @Test
    void unitesBaselinesAloudAndKeepsWhatConflicts() throws IOException {
        PolicyTool theirs = new PolicyTool(Files.createDirectory(directory.resolve("theirs")));
        Files.writeString(
                theirs.file,
                Files.readString(policy.file)
                        .replace("first-use", "tpm")
                        .replaceFirst("(maxAgeSeconds\\D+)30", "$1999"));
        theirs.change("add", "--name", "/b", "--digest", B, "--release", "2", "--allow-violations");

        assertThat(policy.change("merge", theirs.file))
                .contains("Both policies have", "allowed violations", "keeps the root first-use", "at 30, not 999");
        assertThat(policy.web()).isEqualTo(theirs.web());
        assertThat(policy.read().maxAgeSeconds()).isEqualTo(30);
        assertThat(policy.read().machines()).extracting(Machine::root).containsOnly(RootKind.FIRST_USE);
    }

    @Test
    void aServerWithoutOriginsDoesNotGainTheOtherPolicysSitesUnasked() throws IOException {
        PolicyTool theirs = new PolicyTool(Files.createDirectory(directory.resolve("theirs")));
        try (StagedServer other = new StagedServer()) {
            Run.of("enroll", other.url(), "--policy", theirs.file, "--first-use", "--any-origin")
                    .exits(0);
        }
        assertThat(policy.refused("merge", theirs.file)).contains("--any-origin");
        assertThat(theirs.refused("merge", policy.file)).contains("--any-origin");
        assertThat(policy.change("merge", theirs.file, "--any-origin")).contains("added the web machine");
    }

    @Test
    void aPolicyThatCannotBeReadStopsIt() throws IOException {
        assertThat(policy.refused("merge", write("bad.json", "{}"))).contains("bad.json");
    }
}
