package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PolicyDropCommandTest extends PolicyFixture {
    @Test
    void anEnrolledReleaseIsDroppedByItsJar() throws IOException {
        Path one = policy.release("1");
        Path two = policy.release("2");
        Files.delete(policy.file);
        deploy(one);
        enroll(server, policy.file);
        policy.change("add", two, "--release", "2", "--path", INSTALLED);
        deploy(two);

        assertThat(policy.change("drop", one)).contains("removed the release \"enrolled-", "--rebooted");
        diff().exits(0);
        deploy(one);
        assertThat(diff().exits(1).out())
                .contains("application has Shop.jar")
                .doesNotContain("has BOOT-INF/lib/shared", "ima has");
        policy.change("drop", one, "--rebooted");
        assertThat(diff().exits(1).out()).contains("ima has " + INSTALLED);
    }

    @Test
    void anEnrolledReleaseKeepsTheLibrariesThatADroppedOneAllowed() throws IOException {
        policy.change("add", policy.release("1"), "--group", "1", "--path", INSTALLED);
        deploy(policy.release("2"));
        enroll(server, policy.file);

        policy.change("drop", "--release", "1", "--rebooted");
        diff().exits(0);
        assertThat(policy.log(LogName.APPLICATION).groups()).isEmpty();
    }

    @Test
    void saysWhenAReleaseCanStillRun() throws IOException {
        Path jar = policy.release("1");
        policy.change("add", jar, "--path", INSTALLED, "--release", "a");
        policy.change("add", jar, "--path", INSTALLED, "--release", "b");
        assertThat(policy.change("drop", "--release", "a")).contains("can still run, as the release \"b\"");

        policy.change("add", jar, "--path", INSTALLED, "--group", "c");
        assertThat(policy.change("drop", jar, "--rebooted"))
                .contains("\"b\" can still run", "\"Shop.jar\" can still run");
        deploy(jar);
        diff().exits(0);
    }

    @Test
    void warnsOfARequiredJarThatMoves() throws IOException {
        policy.change("add", policy.release("1"), "--release", "1", "--path", "/1.jar", "--required", "/1.jar");
        assertThat(policy.change("add", policy.release("2"), "--release", "2", "--path", "/2.jar"))
                .contains("rejected after its next reboot");
        assertThat(policy.change("drop", "--release", "1")).contains("no other release has the required \"/1.jar\"");
        policy.change("drop", "--required", "/1.jar");
        assertThat(policy.log(LogName.IMA).required()).doesNotContain("/1.jar");
    }

    @Test
    void aMachineTakesItsBaselineAlongUnlessItIsShared() throws IOException {
        Machine web = policy.read().machines().get(0);
        String clock = policy.read().machines().get(1).name();
        String enrolled = Files.readString(policy.file);
        assertThat(policy.change("drop", "--machine", clock)).contains("the time machine", "removed the baseline");
        assertThat(policy.read().baselines()).containsOnlyKeys(web.baseline());

        Files.writeString(policy.file, enrolled);
        new PolicyFile(policy.file)
                .update(old -> old.with(old.machines().get(1).withBaseline(web.baseline()), old.baseline(web)));
        policy.change("drop", "--machine", server.web.id());
        assertThat(policy.read().machines()).extracting(Machine::name).containsExactly(clock);
        assertThat(policy.read().baselines()).containsKey(web.baseline());
    }

    @Test
    void anExcludeComesAndGoes() throws IOException {
        server.web.ima.add(LogEntry.of("/tmp/x", B));
        assertThat(policy.change("add", "--exclude", "/tmp/*")).contains("any code may now run under \"/tmp/*\"");
        diff().exits(0);
        assertThat(policy.refused("drop", "--exclude", "/tmp/**")).contains("there are \"/tmp/*\"");
        policy.change("drop", "--exclude", "/tmp/*");
        diff().exits(1);
    }

    @Test
    void warnsWhenNoReleaseIsLeft() throws IOException {
        Path one = policy.release("1");
        Files.delete(policy.file);
        deploy(one);
        enroll(server, policy.file);
        policy.change("add", policy.release("2"), "--release", "2", "--path", INSTALLED);

        assertThat(policy.change("drop", one)).doesNotContain("no release is left");
        assertThat(policy.change("drop", "--release", "2")).contains("no release is left");
    }

    @Test
    void aPcrKeepsItsLastValue() throws IOException {
        assertThat(policy.refused("drop", "--pcr", "7=" + Hash.ZERO)).contains("no allowed value");
        policy.change("add", "--pcr", "7=0x" + A);
        policy.change("drop", "--pcr", "7=" + Hash.ZERO);
        assertThat(policy.web().pcrs().get(7)).containsExactly(A);
    }

    @Test
    void refusesWhatIsNotThere() throws IOException {
        assertThat(policy.refused("drop", "--release", "9")).contains("no release \"9\"");
        assertThat(policy.refused("drop", "--machine", "x")).contains("no machine is named \"x\"");
        assertThat(policy.refused("drop", "--signer", "x")).contains("no signer");
        assertThat(policy.refused("drop", "--pcr", "7=" + A)).contains("no value of PCR 7");
        assertThat(policy.refused("drop", policy.release("1"))).contains("no such build");
        assertThat(policy.refused("drop")).contains("nothing to drop");
    }
}
