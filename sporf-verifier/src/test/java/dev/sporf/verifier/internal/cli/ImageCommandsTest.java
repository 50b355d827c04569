package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.boot.TestImage;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedImage;
import dev.sporf.verifier.internal.policy.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageCommandsTest {
    @TempDir
    Path folder;

    private PolicyTool policy;
    private StagedServer server;

    @BeforeEach
    void start() throws IOException {
        policy = new PolicyTool(folder);
        server = new StagedServer();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aPolicyFromFilesFollowsItsReleases() throws IOException {
        policy.change("add", build("1.0"));
        assertThat(policy.change("check")).contains("belongs to no machine");
        boot("1.0");
        Baseline fromFiles = policy.read().baselines().get("image");
        enroll().exits(0);
        assertThat(policy.read().machines()).extracting(Machine::baseline).containsExactly("image", "image");
        assertThat(policy.web().pcrs()).containsOnlyKeys(0, 2, 3);
        assertThat(policy.web().boot().imagePrefixes()).contains(List.of(ListedImage.USUAL_PREFIX));
        assertThat(policy.web().withPcrs(Map.of()).withBoot(fromFiles.boot())).isEqualTo(fromFiles);
        assertThat(policy.log(LogName.IMA).required()).containsExactly("boot_aggregate", "/opt/shop.jar");
        diff().exits(0);

        Object[] next = build("1.1");
        boot("1.1");
        assertThat(diff().exits(1).out()).contains("booted no listed image", "PCR 4");
        assertThat(policy.change("add", next)).contains("added the release \"1.1\" (an image");
        diff().exits(0);

        policy.change("drop", "--release", "1.0");
        assertThat(policy.log(LogName.IMA).groups()).isEmpty();
        diff().exits(0);
        boot("1.0");
        diff().exits(1);

        boot("1.1");
        assertThat(policy.change("drop", "--release", "1.1")).contains("no image is left");
        assertThat(diff().exits(1).out()).contains("no release with an image");
    }

    @Test
    void enrolmentTakesNoSoftwareFromTheHost() throws IOException {
        policy.change("add", build("1.0"));
        build("1.1");
        boot("1.1");
        assertThat(enroll().exits(2).err()).contains("booted no image that the policy lists", "PCR 4");

        boot("1.0");
        server.web.ima.add(LogEntry.of("/bin/intruder", Hash.ZERO));
        assertThat(enroll().exits(2).err()).contains("has the unlisted \"/bin/intruder\"");
        assertThat(policy.read().machines()).isEmpty();
    }

    @Test
    void anImageTakesOverThePinsOfAnEnrolledHost() throws IOException {
        build("1.0");
        build("1.1");
        boot("1.0");
        enroll().exits(0);
        Path live = Files.copy(policy.file, folder.resolve("live.json"));

        assertThat(policy.change("add", "--uki", uki("1.0"), "--release", "1.0"))
                .contains("pin of PCR 4", "now demands an image");
        assertThat(policy.web().pcrs()).containsOnlyKeys(0, 2, 3, 7);
        diff().exits(0);
        assertThat(policy.refused("add", "--uki", uki("1.1"), "--release", "1.0"))
                .contains("another build");
        assertThat(policy.refused("merge", live)).contains("demands an image in only one");
    }

    @Test
    void imagesAreMergedAndPublished() throws IOException {
        Path other = folder.resolve("other.json");
        Run.of("policy", "add", "--policy", other, build("1.1")).exits(0);
        policy.change("add", build("1.0"));
        boot("1.0");
        enroll().exits(0);
        policy.change("merge", other);
        boot("1.1");
        diff().exits(0);

        Run.of("publisher-key", folder.resolve("key")).exits(0);
        Object[] signing = {
            "--sequence",
            1,
            "--keep",
            1,
            "--key",
            folder.resolve("key"),
            "--expires",
            "1d",
            "-o",
            folder.resolve("signed")
        };
        assertThat(policy.refused("publish", policy.release("9"), "--release", "9", "--path", "/opt/shop.jar", signing))
                .contains("demands an image");
        policy.change("publish", build("1.2"), signing);
        assertThat(policy.releaseNames()).containsExactly("1.2");
        boot("1.2");
        diff().exits(0);
    }

    @Test
    void partsThatDoNotBelongTogetherAreRefused() throws IOException {
        policy.change("add", build("1.0"));
        Path jar = policy.release("2.0");

        assertThat(policy.refused("add", "--uki", uki("1.0"))).contains("--release");
        assertThat(policy.refused("add", "--uki", jar, "--release", "2.0")).contains("cannot predict the image");
        assertThat(policy.refused("add", jar, "--uki", uki("1.0"), "--root", folder.resolve("1.0"), "--release", "2.0"))
                .contains("not in the tree");
    }

    private Object[] build(String version) throws IOException {
        Path root = folder.resolve(version);
        Path jar = Files.copy(
                policy.release(version),
                Files.createDirectories(root.resolve("opt")).resolve("shop.jar"));
        Files.writeString(Files.createDirectories(root.resolve("bin")).resolve("java"), "java");
        Files.write(uki(version), TestImage.of("252", "roothash=" + version).bytes());
        return new Object[] {jar, "--uki", uki(version), "--root", root, "--release", version};
    }

    private Path uki(String version) {
        return folder.resolve(version + ".efi");
    }

    private void boot(String version) throws IOException {
        Map<String, JsonValue> predicted = Run.of("image", uki(version), "--json")
                .exits(0)
                .json()
                .get("pcrs")
                .fields();
        byte[][] aggregated = new byte[10][];
        for (int pcr = 0; pcr < 16; pcr++) {
            JsonValue values = predicted.get(String.valueOf(pcr));
            Hash value = values == null
                    ? PolicyFixture.A
                    : Hash.parse(values.items().get(0).text());
            server.web.quoter.setPcr(pcr, value);
            server.time.quoter.setPcr(pcr, value);
            if (pcr < aggregated.length) {
                aggregated[pcr] = value.bytes();
            }
        }
        Path jar = folder.resolve(version).resolve("opt/shop.jar");
        server.web.ima.clear();
        server.web.ima.add(LogEntry.of("boot_aggregate", Sha256.of(aggregated)));
        server.web.ima.add(LogEntry.of("/bin/java", PolicyFixture.hash("java")));
        server.web.ima.add(LogEntry.of("/opt/shop.jar", Sha256.of(Files.readAllBytes(jar))));
        server.web.application.clear();
        server.web.application.addAll(ClassPathElement.measure(jar).entries());
        server.time.ima.clear();
        server.time.ima.addAll(server.web.ima);
        server.time.application.clear();
        server.time.application.addAll(server.web.application);
    }

    private Run enroll() {
        return Run.of("enroll", server.url(), "--policy", policy.file, "--first-use");
    }

    private Run diff() {
        return policy.run("diff", server.url());
    }
}
