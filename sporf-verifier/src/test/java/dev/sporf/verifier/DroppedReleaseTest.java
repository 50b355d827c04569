package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.cli.PolicyTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a drop leaves allowed, while the kernel's list only grows. */
class DroppedReleaseTest {
    private static final String INSTALLED = "/opt/shop.jar";

    private final ReceiptBuilder receipt = new ReceiptBuilder();
    private final Host host = receipt.site.web;
    private PolicyTool policy;
    private Path one;
    private Path two;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        policy = new PolicyTool(directory);
        one = policy.release("1");
        two = policy.release("2");
        receipt.site.webBaseline.put("application", new JsonObject());
        Files.writeString(policy.file, receipt.site.policyJson());
    }

    @Test
    void aDroppedReleaseThatIsAddedAgainRunsWithoutAReboot() throws Exception {
        add(one, "1");
        add(two, "2");
        deploy(one);
        deploy(two);
        assertThat(policy.change("drop", "--release", "1")).contains("kept the release's ima digests", "--rebooted");

        add(one, "1");
        deploy(one);
        assertSealed();
    }

    @Test
    void theKernelsDigestsGoAfterAReboot() throws Exception {
        add(one, "1");
        add(two, "2");
        deploy(one);
        deploy(two);
        policy.change("drop", "--release", "1");
        policy.change("drop", "--release", "1", "--rebooted");
        assertRejected("the ima log has " + INSTALLED);

        host.ima.removeIf(entry -> entry.name().equals(INSTALLED));
        deploy(two);
        assertSealed();
        assertThat(policy.file).content().doesNotContain("own-1", "\"1\"");
    }

    @Test
    void aReleaseWithoutANameIsDroppedByItsJar() throws Exception {
        policy.change("add", one, "--path", INSTALLED);
        policy.change("add", two, "--path", INSTALLED);
        deploy(one);
        deploy(two);

        assertThat(policy.change("drop", one)).contains("kept the libraries");
        assertSealed();
        deploy(one);
        assertRejected("the application log has Shop.jar");
    }

    @Test
    void behindTheDaemonARollBackToADroppedReleaseNamesNone() throws Exception {
        receipt.site.webBaseline = new JsonObject().put("ima", receipt.site.imaBaseline);
        Files.writeString(policy.file, receipt.site.policyJson());
        policy.change("add", one, "--release", "autumn", "--path", "/opt/autumn.jar");
        add(two, "2");
        policy.change("drop", "--release", "autumn");
        deploy(two);
        assertThat(verify().release().map(Release::name)).hasValue("2");

        host.ima.add(LogEntry.of("/opt/autumn.jar", Sha256.of(Files.readAllBytes(one))));

        assertThat(verify().release()).isEmpty();
    }

    private void add(Path jar, String release) {
        policy.change("add", jar, "--release", release, "--path", INSTALLED);
    }

    private void deploy(Path jar) throws IOException {
        host.ima.add(LogEntry.of(INSTALLED, Sha256.of(Files.readAllBytes(jar))));
        host.application.clear();
        host.application.addAll(ClassPathElement.measure(jar).entries());
    }

    private VerifiedResponse verify() throws IOException, VerificationException {
        return Verifier.of(Policy.parse(Files.readString(policy.file))).verify(Receipt.parse(receipt.build()));
    }

    private void assertSealed() throws IOException, VerificationException {
        assertThat(verify().state()).isEqualTo(State.SEALED);
    }

    private void assertRejected(String detail) {
        assertThatThrownBy(this::verify).isInstanceOf(RejectedException.class).hasMessageContaining(detail);
    }
}
