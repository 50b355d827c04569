package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.FileSigner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PolicyAddCommandTest extends PolicyFixture {
    @Test
    void aJarJoinsBothLogsOnce() throws IOException {
        Path jar = policy.release("1");
        Set<String> whole = Set.of("sha256:" + Sha256.of(Files.readAllBytes(jar)));

        assertThat(policy.change("add", jar, "--release", "1", "--path", "/opt/my shop/"))
                .contains("added the release \"1\" (3 application digests, 1 ima digest)", "wrote");
        assertThat(policy.listed("1").ima()).isEqualTo(Map.of("/opt/my_shop/shop-1.jar", whole));
        assertThat(policy.listed("1").application())
                .containsEntry("Shop.jar", whole)
                .containsEntry("BOOT-INF/lib/shared.jar", Set.of("sha256:" + hash("shared")));
        assertThat(policy.change("add", jar, "--release", "1", "--path", "/opt/my shop/"))
                .startsWith("nothing changed");
    }

    @Test
    void followsTheManifestsClassPath() throws IOException {
        Files.createDirectory(directory.resolve("lib"));
        policy.jar("lib/x.jar", Map.of("x/X.class", ""));
        Path jar = policy.jar(
                "a.jar", Map.of("META-INF/MANIFEST.MF", "Main-Class: A\nClass-Path: lib/x.jar a.jar gone.jar\n"));

        assertThat(policy.change("add", jar, "--release", "1", "--path", "/opt/a.jar"))
                .contains("not beside the jar; add it too: \"gone.jar\"");
        assertThat(policy.listed("1").application()).containsOnlyKeys("A.jar", "x.jar");
        assertThat(policy.listed("1").ima()).containsOnlyKeys("/opt/a.jar", "/opt/lib/x.jar");
    }

    @Test
    void aTreeIsNamedAsTheKernelNamesIt() throws IOException {
        Path file = write("tree/sub dir/a+%41\tb", "a");
        Files.createSymbolicLink(directory.resolve("tree/link"), file);

        assertThat(policy.change("add", directory.resolve("tree"), "--release", "t", "--path", "/opt//t/"))
                .contains("left out links");
        assertThat(policy.log(LogName.IMA).groups().get("t"))
                .isEqualTo(Map.of("/opt/t/sub_dir/a+%41\tb", Set.of("sha256:" + A)));
    }

    @Test
    void refusesWhatWouldNotMatch() throws IOException {
        Path jar = policy.release("1");
        assertThat(policy.refused("add", jar)).contains("--path");
        assertThat(policy.refused("add", jar, "--path", "opt/a.jar")).contains("not an absolute path");
        assertThat(policy.refused("add", jar, "--path", "/opt/../a.jar")).contains(".. segment");
        assertThat(policy.refused("add", jar, jar, "--path", "/opt")).contains("end it in /");
        assertThat(policy.refused("add", write("cut.jar", "PK"), "--path", "/a"))
                .contains("not a jar");
        assertThat(policy.refused("add", directory)).contains("--path");
        assertThat(policy.refused("add", "--name", "/a")).contains("--digest");
        assertThat(policy.refused("add", "--name", "/a", "--digest", "sha256:abcd"))
                .contains("cut short");
        assertThat(policy.refused("add", "--pcr", "7=abc")).contains("64 hex digits");
        assertThat(policy.refused("add")).contains("nothing to add");
    }

    @Test
    void beginsALogOnlyWhenAsked() throws IOException {
        Object[] entry = {"--baseline", timeBaseline(), "--name", "/a", "--digest", A};
        assertThat(policy.refused("add", entry)).contains("--log ima");
        assertThat(policy.change("add", policy.release("1"), "--baseline", timeBaseline(), "--path", "/a"))
                .contains("Nothing was added for ima");
        assertThat(policy.change("add", entry, "--log", "ima")).contains("now appraises the ima log");
    }

    @Test
    void neverGuessesTheBaseline() throws IOException {
        try (StagedServer other = new StagedServer()) {
            enroll(other, policy.file);
        }
        assertThat(policy.refused("add", "--pcr", "7=" + A)).contains("--baseline or --all-web");
        assertThat(policy.refused("add", "--pcr", "7=" + A, "--baseline", "new"))
                .contains("no baseline \"new\"");
        assertThat(policy.change("add", "--pcr", "7=" + A, "--all-web")).hasLineCount(3);
        assertThat(policy.change("add", "--pcr", "7=" + A, "--baseline", "new", "--create"))
                .contains("added the baseline \"new\"");
    }

    @Test
    void aSignerComesAndGoes() throws Exception {
        byte[] key =
                KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic().getEncoded();
        Path file = Files.write(directory.resolve("vendor.der"), key);

        assertThat(policy.change("add", "--signer", "vendor=" + file)).contains("any file that \"vendor\" ever signed");
        assertThat(policy.log(LogName.IMA).signers()).containsExactly(new FileSigner("vendor", Bytes.of(key)));
        assertThat(policy.refused("add", "--signer", "x=" + policy.file)).contains("the signer's key");
        policy.change("drop", "--signer", "vendor");
        assertThat(policy.log(LogName.IMA).signers()).isEmpty();
    }

    @Test
    void anImportSaysWhatItWidensAndLeavesOut() throws IOException {
        Path keylime = write("keylime.json", """
                {"digests": {"/a": ["%s"]}, "excludes": ["/tmp/", "/a|/b"]}""".formatted(B));
        assertThat(policy.change("import", keylime))
                .contains("any code may now run under \"/tmp/**\"", "\"/a|/b\", which has no exact glob");
        assertThat(policy.log(LogName.IMA).digests()).containsEntry("/a", Set.of("sha256:" + B));

        Run.withInput(B + "  b\n", "policy", "import", "-", "--policy", policy.file, "--path", "/opt", "--release", "r")
                .exits(0);
        assertThat(policy.log(LogName.IMA).groups().get("r")).containsOnlyKeys("/opt/b");
    }

    @Test
    void anImportIsWholeOrNotAtAll() throws IOException {
        assertThat(policy.refused("import", write("good", A + "  /x\n"), write("bad", A + "  /y\noops\n")))
                .contains("bad: line 2");
        assertThat(policy.refused("import", write("old", "ab".repeat(20) + "  /x\n")))
                .contains("--allow-sha1", "nothing could be carried over");
    }
}
