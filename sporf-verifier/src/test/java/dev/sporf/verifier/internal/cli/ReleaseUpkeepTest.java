package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.PolicyFile;
import dev.sporf.verifier.internal.policy.Revocation;
import dev.sporf.verifier.internal.policy.RootKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How releases come into a policy, and what keeps each of them one build. */
@Tag("slow")
class ReleaseUpkeepTest extends PolicyFixture {
    @Test
    void aNameStandsForOneBuild() throws IOException {
        add(policy.release("1"), "1");
        assertThat(policy.refused("add", policy.release("2"), "--release", "1", "--path", INSTALLED))
                .contains("another build");
        assertThat(policy.refused("add", policy.release("2"), "--release", "1", "--path", "/b", "--log", "ima"))
                .contains("another build");

        policy.change("add", policy.release("1"), "--release", "1", "--path", "/b.jar", "--commit", "abc");
        assertThat(policy.listed("1").ima()).containsOnlyKeys(INSTALLED, "/b.jar");
        assertThat(policy.listed("1").commit()).contains("abc");
    }

    @Test
    void aGroupOfVersionOneStaysAGroup() throws IOException {
        policy.change("drop", "--release", policy.releaseNames().get(0));
        policy.change("drop", "--machine", server.time.id());
        policy.change("add", policy.release("1"), "--group", "1", "--path", INSTALLED);
        assertThat(policy.file).content().contains("\"version\": 1", "\"releases\"");

        assertThat(add(policy.release("2"), "1")).contains("is a group, and no whole release");
        assertThat(policy.read().version()).isEqualTo(1);
        add(policy.release("3"), "3");
        assertThat(policy.releaseNames()).containsExactly("3");
        assertThat(policy.log(LogName.APPLICATION).groups().get("1").get("Shop.jar"))
                .hasSize(2);
        assertThat(policy.change("check")).contains("older or mixed build");
    }

    @Test
    void whatIsNoApplicationIsAGroup() throws IOException {
        write("jdk/lib/jrt-fs.jar", "");
        write("jdk/demo/classes/a/B.class", "a/B");
        policy.change("add", directory.resolve("jdk"), "--release", "jdk-21", "--path", "/opt/jdk");
        policy.change("add", "--name", "agent/spy.jar", "--digest", A, "--log", "application", "--release", "1");
        add(policy.release("1"), "1");

        assertThat(policy.releaseNames()).hasSize(2).endsWith("1");
        assertThat(policy.log(LogName.IMA).groups()).containsOnlyKeys("jdk-21");
        assertThat(policy.log(LogName.APPLICATION).groups().get("1")).containsOnlyKeys("agent/spy.jar");

        policy.change("add", directory.resolve("jdk/demo/classes"), "--release", "2", "--path", "/opt/c");
        assertThat(policy.listed("2").application()).containsOnlyKeys("a/");
        assertThat(policy.listed("2").ima()).containsOnlyKeys("/opt/c/a/B.class");
    }

    @Test
    void severalFilesKeepTheirNamesUnderThePath() throws IOException {
        Path lib = Files.createDirectory(directory.resolve("lib"));
        policy.jar("lib/x.jar", Map.of("x/X.class", "", "git.properties", "git.commit.id=theirs"));
        policy.change("add", lib, policy.release("1"), "--release", "1", "--path", "/opt/");

        assertThat(policy.listed("1").ima()).containsOnlyKeys("/opt/shop-1.jar", "/opt/lib/x.jar");
        assertThat(policy.listed("1").commit()).isEmpty();
        assertThat(add(policy.release("2"), "2")).contains("lacks \"x.jar\", which \"1\" has");
    }

    @Test
    void theSourceComesFromTheBuildWithoutItsCredentials() throws IOException {
        String git =
                "\uFEFFgit.commit.id=abc123\r\ngit.remote.origin.url=https\\://ci\\:hunter2@git.example/shop.git\r\n";
        Path jar = policy.jar("a.jar", Map.of("BOOT-INF/classes/git.properties", git));
        assertThat(add(jar, "1")).contains("source: https://git.example/shop.git, commit: abc123");

        Path dirty = policy.jar("b.jar", Map.of("git.properties", git + "git.dirty=true"));
        assertThat(add(dirty, "2")).contains("uncommitted").doesNotContain("abc123");
        Path ssh = policy.jar(
                "c.jar",
                Map.of("META-INF/build-info.properties", "build.sourceUrl=ssh://a:hunter2@b/c\nbuild.commit=def"));
        assertThat(add(ssh, "3")).contains("was left out", "commit: def").doesNotContain("hunter2");

        Object[] again = {jar, "--release", "1", "--path", INSTALLED, "--source-url"};
        policy.change("add", again, "HTTPS://hunter2@b.example:8443/c?token=hunter2#hunter2");
        assertThat(policy.listed("1").sourceUrl()).contains("https://b.example:8443/c");
        for (String url : List.of("javascript://a/%0aalert(1)", "https://a:1/hunter2@b/", "https://a:1?hunter2@b")) {
            assertThat(policy.refused("add", again, url))
                    .contains("http or https")
                    .doesNotContain("hunter2");
        }
        assertThat(policy.file).content().doesNotContain("hunter2");
    }

    @Test
    void enrolmentKeepsAgentsAndPlugInsApart() throws IOException {
        deploy(policy.release("1"));
        List<String> apart = List.of("agent/spy.jar", "agent/BOOT-INF/lib/a.jar", "class-archive", "rules", "tax.jar");
        apart.forEach(name -> server.web.application.add(LogEntry.of(name, B)));

        assertThat(enroll("--release", "1").exits(0).out()).contains("recorded the release \"1\"");
        assertThat(policy.listed("1").application()).hasSize(3);
        assertThat(policy.listed("1").ima()).containsOnlyKeys(INSTALLED);
        assertThat(policy.log(LogName.APPLICATION).digests()).containsOnlyKeys(apart);
        diff().exits(0);
        deploy(policy.release("1"));
        diff().exits(0);

        policy.change("drop", "--release", "1");
        diff().exits(1);
    }

    @Test
    void enrolmentAddsNoReleaseThatIsThereAndUnitesNoTwo() throws IOException {
        add(policy.release("1"), "1");
        deploy(policy.release("1"));
        assertThat(enroll("--release", "again").exits(0).err()).contains("runs the release \"1\"");
        assertThat(policy.releaseNames()).hasSize(2);

        deploy(policy.release("2"));
        assertThat(enroll("--release", "1").exits(2).err()).contains("another build");
        enroll().exits(0);
        policy.change("drop", "--release", "1");
        diff().exits(0);
    }

    @Test
    void aPlugInThatIsAllowedApartStaysOutOfTheRelease() {
        policy.change("add", "--name", "tax.jar", "--digest", B, "--log", "application");
        server.web.application.set(0, LogEntry.of("app.jar", A));
        server.web.application.add(LogEntry.of("tax.jar", B));
        enroll("--release", "2").exits(0);
        assertThat(policy.listed("2").application()).containsOnlyKeys("app.jar");
    }

    @Test
    void behindTheDaemonOnlyABuildThatTheListShowsIsRecorded() throws IOException {
        Files.delete(policy.file);
        server.web.application.clear();
        server.web.ima.add(LogEntry.of(INSTALLED, A));
        enroll("--release", "1").exits(0);
        assertThat(enroll().exits(0).out()).contains("nothing changed");

        server.web.ima.add(LogEntry.of(INSTALLED, B));
        enroll("--release", "2").exits(0);
        assertThat(policy.listed("2").ima()).isEqualTo(Map.of(INSTALLED, Set.of("sha256:" + B)));

        List.of(hash("c"), hash("d")).forEach(digest -> server.web.ima.add(LogEntry.of(INSTALLED, digest)));
        assertThat(enroll("--release", "3").exits(0).err()).contains("does not show which runs");
        assertThat(policy.releaseNames()).containsExactly("1", "2");
        diff().exits(0);
    }

    @Test
    void whatIsLeftOfABuildIsMarkedUntilAReboot() throws IOException {
        policy.change("drop", "--release", policy.releaseNames().get(0), "--rebooted");
        policy.change("add", policy.release("0"), "--group", "spring", "--path", "/opt/spring.jar");
        policy.change("add", write("jdk/bin/java", "").getParent(), "--group", "21", "--path", "/opt/jdk");
        Path groupsOnly = Files.copy(policy.file, directory.resolve("groups.json"));

        assertThat(add(policy.release("1"), "summer")).contains("marked the group \"spring\" as a former release");
        policy.change("add", policy.release("3"), "--group", "plug-in", "--path", "/opt/plug-in.jar");
        add(policy.release("2"), "autumn");
        policy.change("drop", "--release", "summer");
        assertThat(policy.log(LogName.IMA).formerReleases()).containsExactly("spring", "summer");

        policy.change("drop", "--release", "spring", "--release", "plug-in", "--rebooted");
        assertThat(policy.log(LogName.IMA).formerReleases()).containsExactly("summer");
        policy.change("merge", groupsOnly);
        assertThat(policy.log(LogName.IMA).formerReleases()).containsExactly("summer", "spring");
    }

    @Test
    void theLastReleaseStaysMarkedOnceItIsDropped() throws IOException {
        policy.change("drop", "--machine", server.time.id()); // Its own release would keep the policy at version 2.
        policy.change("drop", "--release", policy.releaseNames().get(0), "--rebooted");
        add(policy.release("1"), "summer");

        policy.change("drop", "--release", "summer");

        assertThat(policy.releaseNames()).isEmpty();
        assertThat(policy.log(LogName.IMA).formerReleases()).containsExactly("summer");
    }

    @Test
    void aMergeKeepsTheOrderOfReleasesAndUnitesIssuersAndRevocations() throws IOException {
        PolicyTool theirs = new PolicyTool(Files.createDirectory(directory.resolve("theirs")));
        Files.copy(policy.file, theirs.file);
        for (String version : List.of("1", "2", "3")) {
            theirs.change("add", policy.release(version), "--release", version, "--path", INSTALLED);
        }
        add(policy.release("2"), "2");
        P256PublicKey shared = P256PrivateKey.generate().publicKey();
        P256PublicKey other = P256PrivateKey.generate().publicKey();
        grant(policy, List.of(issuer(shared, "https://a.example")), A);
        grant(theirs, List.of(issuer(shared, "https://b.example")), B);
        assertThat(policy.change("merge", theirs.file)).contains("different terms", "added the revocation");
        grant(theirs, List.of(issuer(other, "https://b.example")), A);
        assertThat(policy.change("merge", theirs.file)).contains("added the issuer \"fleet-2\"");

        assertThat(policy.releaseNames()).endsWith("1", "2", "3");
        add(policy.release("4"), "4");
        policy.change("drop", "--release", "1", "--machine", server.web.id());
        assertThat(policy.read().revoked()).extracting(Revocation::key).containsExactly(A, B);
        assertThat(policy.read().issuers())
                .extracting(Issuer::origins)
                .containsExactly(List.of("https://a.example"), List.of("https://b.example"));
        theirs.change("add", policy.release("5"), "--release", "4", "--path", INSTALLED);
        assertThat(policy.refused("merge", theirs.file)).contains("another build");
    }

    private Issuer issuer(P256PublicKey key, String origin) {
        String baseline = policy.read().machines().get(0).baseline();
        return new Issuer("fleet", key, List.of(origin), baseline, Optional.empty(), RootKind.FIRST_USE, 60);
    }

    private static void grant(PolicyTool tool, List<Issuer> issuers, Hash revoked) throws IOException {
        new PolicyFile(tool.file)
                .update(old ->
                        old.withIssuers(issuers).withRevoked(List.of(new Revocation(revoked, Optional.empty()))));
    }

    private String add(Path jar, String release) {
        return policy.change("add", jar, "--release", release, "--path", INSTALLED);
    }

    private Run enroll(String... options) {
        return Run.of("enroll", server.url(), "--policy", policy.file, "--first-use", options);
    }
}
