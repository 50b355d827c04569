package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicyDiffCommandTest extends PolicyFixture {
    @Test
    void itsCommandsPassThroughAShellAndAllowExactlyWhatWasListed() throws Exception {
        List<String> names = List.of(
                "/tmp/$(touch x)",
                "/it's;`touch x`",
                "/a\\b",
                "/a\ntouch x",
                "--policy",
                "/\u001b[2J",
                "/é\uFFFD",
                "@file",
                "\"q\"",
                "/50%41 *",
                "=ls",
                "${user.home}");
        names.forEach(name -> server.web.ima.add(LogEntry.of(name, B)));
        server.time.application.add(LogEntry.of("-it's=$(touch x).jar", B));
        server.web.quoter.setPcr(4, B);
        server.scheme = "another-scheme";

        String script = diff().exits(1).out();
        assertThat(script).hasLineCount(2 * (names.size() + 3) + 1).matches("[ -~\\r\\n]+");
        run(script);

        assertThat(diff().exits(0).out()).isEmpty();
        assertThat(policy.log(LogName.IMA).digests())
                .hasSize(names.size() + 1)
                .containsKeys(names.toArray(String[]::new));
        assertThat(directory.resolve("x")).doesNotExist();
    }

    @Test
    void aBuildThatIsNoReleaseIsCuredAsAWhole() throws Exception {
        policy.change("add", policy.release("1"), "--release", "1", "--path", INSTALLED);
        policy.change("add", policy.release("2"), "--release", "2", "--path", INSTALLED);
        deploy(policy.release("2"));
        server.web.application.remove(1);
        assertCured("lacks BOOT-INF/lib/shared.jar of the release 2");

        deploy(policy.release("2"));
        server.web.application.set(0, LogEntry.of("BOOT-INF/lib/own-1.jar", hash("1")));
        assertCured("own-1.jar of the release 1");

        deploy(policy.release("3"));
        server.web.application.add(LogEntry.of("agent/spy.jar", B));
        assertCured("application has agent/spy.jar");
        assertThat(policy.log(LogName.APPLICATION).digests()).containsOnlyKeys("agent/spy.jar");

        server.web.application.add(LogEntry.of("app.jar", Hash.ZERO));
        assertCured("application has app.jar of the release enrolled-");
    }

    @Test
    void listsViolationsAndMissingNames() {
        byte[] violation = LogEntry.of("/var/log/a", B).bytes();
        Arrays.fill(violation, 4, 24, (byte) 0);
        server.web.ima.add(new LogReader(violation).next());
        policy.change("add", "--required", "/var/log/a");

        assertThat(diff().exits(1).out()).contains("--allow-violations", "lacks the required /var/log/a");
        policy.change("add", "--allow-violations");
        policy.change("drop", "--required", "/var/log/a");
        diff().exits(0);
    }

    @Test
    void anUnknownMachineIsToBeEnrolled() {
        policy.change("drop", "--machine", server.web.id());
        assertThat(diff().exits(1).out()).contains(server.web.id() + " is not enrolled", "enroll " + server.url());
    }

    @Test
    void aLogThatWasNotQuotedGetsNoCommand() {
        server.alterEntries =
                entries -> entries.stream().map(entry -> LogEntry.of("/x", B)).toList();
        assertThat(diff().exits(1).out())
                .contains("not the one that was quoted")
                .doesNotContain("policy add");
    }

    @Test
    void aQuoteThatDoesNotVerifyGetsNoCommand() {
        server.web.ima.add(LogEntry.of("/x", B));
        server.alterIdentity = json -> json.replace("\"size\":1", "\"size\":2");
        assertThat(diff().exits(1).out()).contains("does not verify").doesNotContain("policy add");
    }

    @Test
    void listsWhatNoAdditionCanMend() {
        server.web.ima.clear();
        server.web.quoter.removePcr(4);
        server.unixMillis = 1000;
        assertThat(diff().exits(1).out())
                .contains("ima log is appraised, but not attested", "PCR 4 is pinned", "too far from now");
    }

    @Test
    void aWrongUrlIsUnavailable() {
        assertThat(policy.run("diff", server.origin()).exits(3).err()).contains("context path");
    }

    private void assertCured(String difference) throws Exception {
        String script = diff().exits(1).out();
        assertThat(script).contains(difference);
        run(script);
        diff().exits(0);
    }

    private void run(String script) throws Exception {
        for (String command : wordsThatAShellPasses(script).split("\n\n", -1)) {
            if (!command.isEmpty()) {
                Run.of(command.lines().toArray()).exits(0);
            }
        }
    }

    /** One word a line, and an empty line after each command. */
    private String wordsThatAShellPasses(String script) throws IOException, InterruptedException {
        Path file = write("script", "java() { shift 2; printf '%s\\n' \"$@\" ''; }\n" + script);
        Programs.Result result =
                Programs.run(directory, List.of(Programs.require("sh", "dash").toString(), file.toString()));
        assertThat(result.err()).isEmpty();
        return result.out();
    }
}
