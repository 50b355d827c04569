package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.publishing.Publishers;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PolicyPublishCommandTest extends PolicyFixture {
    private final P256PrivateKey key = P256PrivateKey.generate();
    private Path out;

    @BeforeEach
    void publishTheFirst() throws IOException {
        out = directory.resolve("signed.json");
        write("key.pem", key.pem());
        policy.change("publish", options("1"), "--sequence", 7);
    }

    @Test
    void addsRetiresAndSignsAndMayRunTwice() throws Exception {
        assertThat(policy.change("publish", options("2"), "--keep", 2))
                .contains("added the release \"2\"", "removed the release \"enrolled-", "policy 8");
        policy.change("publish", options("3"), "--keep", 2);
        byte[] once = Files.readAllBytes(policy.file);
        policy.change("publish", options("3"), "--keep", 2);

        assertThat(policy.file).hasBinaryContent(once);
        assertThat(policy.releaseNames()).containsExactly("2", "3");
        assertThat(policy.log(LogName.IMA).groups()).containsOnlyKeys("1");
        assertThat(signed().sequence()).isEqualTo(10);
        assertThat(signed().policy()).isEqualTo(policy.read());
    }

    @Test
    void neverRetiresWhatItPublishes() throws IOException {
        policy.change("publish", options("2"));
        policy.change("publish", options("1"), "--keep", 1);
        assertThat(policy.releaseNames()).containsExactly("1");
    }

    @Test
    void changesBothFilesOrNeither() throws IOException {
        policy.change("add", policy.release("3"), "--group", "3", "--path", "/opt/shop.jar");
        byte[] before = Files.readAllBytes(out);
        assertThat(policy.refused("publish", options("3"))).contains("is a group");
        assertThat(policy.refused("publish", options("2"), "--keep", 0)).contains("at least 1");
        assertThat(policy.refused("publish", options("2"), "--key", policy.file))
                .contains("key");

        // That a handover does not fit is found only while signing, after the policy has changed.
        P256PrivateKey next = P256PrivateKey.generate();
        Path handover = directory.resolve("handover.json");
        Object[] from = {"--from", write("from.pub", key.publicKey().pem()), "--key", directory.resolve("key.pem")};
        Object[] to = {"--to", write("to.pub", next.publicKey().pem()), "--key", write("next.pem", next.pem())};
        Run.of("policy", "handover", from, to, "--sequence", 8, "-o", handover).exits(0);
        assertThat(policy.refused("publish", options("2"), "--handover", handover))
                .contains("after its handover");
        assertThat(out).hasBinaryContent(before);

        Files.delete(out);
        assertThat(policy.refused("publish", options("2"))).contains("--sequence");
    }

    private Object[] options(String version) throws IOException {
        Object[] signing = {"--key", directory.resolve("key.pem"), "--expires", "7d", "-o", out};
        return new Object[] {policy.release(version), "--release", version, "--path", "/opt/shop.jar", signing};
    }

    private SignedPolicy signed() throws IOException, RefusedPolicyException {
        return SignedPolicy.open(Files.readAllBytes(out), Publishers.of(key.publicKey()));
    }
}
