package dev.sporf.samples.im;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.Visitor;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.TpmMaker;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The guide to samples/appliance, from a jar to a verdict, an upgrade and a rollback. Run it with -Pqemu. */
@Tag("qemu")
class ApplianceIT {
    private static final String POLICY = "policy.json";
    private static final String ONLY_OLD = "only-1.0.json";
    private static final String BEFORE_DROP = "both.json";
    private static final String IP = "IP=10.0.2.15/24\n";
    private static final String USER = "dana";

    @TempDir
    Path directory;

    @Test
    @Timeout(value = 60, unit = MINUTES)
    void aPolicyMadeFromTheBuildsFilesFollowsAnUpgradeAndRejectsARollback() throws Exception {
        Appliance.requireBuildPrograms();
        Programs.require("qemu-system-x86_64", "qemu-system-x86");
        Path old = Appliance.build(directory.resolve("1.0"), Appliance.MESSENGER);
        Path next = Appliance.build(directory.resolve("1.1"), anotherJar());
        Path machine = directory.resolve("machine");
        TpmMaker maker = new TpmMaker(machine);
        maker.make("tpm").close();

        // Emulation is slow.
        Files.writeString(directory.resolve(POLICY), """
                {"version": 1, "maxAgeSeconds": 120, "machines": [], "baselines": {}}
                """);
        allow(old, "1.0");
        Files.writeString(machine.resolve("inputs.txt"), IP + "ENROLMENT=true\n");
        try (Appliance appliance = Appliance.boot(old, machine, "appliance-1.0")) {
            String url = appliance.awaitSample();
            enrol(url, appliance.endorsementKey(), maker.issuer());
            assertSealed(url, POLICY, "1.0");
            assertThat(caller(url)
                            .post("api/accounts", Map.of("name", USER, "password", Accounts.DEMO_PASSWORD))
                            .status())
                    .isEqualTo(201);
            appliance.shutDown();
        }

        Files.copy(directory.resolve(POLICY), directory.resolve(ONLY_OLD));
        allow(next, "1.1");
        Files.copy(directory.resolve(POLICY), machine.resolve("policy.json"));
        Files.writeString(machine.resolve("inputs.txt"), IP);
        try (Appliance appliance = Appliance.boot(next, machine, "appliance-1.1")) {
            String url = appliance.awaitSample();
            assertThat(appliance.output()).contains("one-time keys: native").doesNotContain("Enrolment is on");
            // To the earlier policy, this is the same machine with another jar.
            assertRejectsTheBoot(url, ONLY_OLD);
            assertSealed(url, POLICY, "1.1");
            assertThat(caller(url).signIn(USER, Accounts.DEMO_PASSWORD).status())
                    .isEqualTo(204);
            assertSealedInABrowser(url, "1.1");
            appliance.shutDown();
        }

        Files.copy(directory.resolve(POLICY), directory.resolve(BEFORE_DROP));
        succeed("policy", "drop", "--release", "1.0", "--policy", POLICY);
        try (Appliance appliance = Appliance.boot(old, machine, "appliance-rollback")) {
            String url = appliance.awaitSample();
            assertSealed(url, BEFORE_DROP, "1.0");
            assertRejectsTheBoot(url, POLICY);
        }
    }

    private Path anotherJar() throws Exception {
        Path jar = Files.copy(Appliance.MESSENGER, directory.resolve("next.jar"));
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            Files.writeString(zip.getPath("BOOT-INF/classes/static/news.txt"), "Release 1.1");
        }
        return jar;
    }

    private void allow(Path image, String release) throws Exception {
        succeed(
                "policy",
                "add",
                image + "/root/opt/app/app.jar",
                "--uki",
                image + "/uki.efi",
                "--root",
                image + "/root",
                "--release",
                release,
                "--policy",
                POLICY);
    }

    /** No file's digest may come from the host. Each boot has another port, so any origin will do. */
    private void enrol(String url, String key, Path issuer) throws Exception {
        String fromFiles = Files.readString(directory.resolve(POLICY));
        succeed("enroll", url, "--policy", POLICY, "--ek", key, "--ca", issuer.toString(), "--any-origin");
        assertThat(digests(Files.readString(directory.resolve(POLICY))))
                .isNotEmpty()
                .isEqualTo(digests(fromFiles));
    }

    private static Set<String> digests(String policy) {
        return Pattern.compile("sha256:\\p{XDigit}{64}")
                .matcher(policy)
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    private void assertSealed(String url, String policy, String release) throws Exception {
        assertSealed(fetch(url, policy, 0), release);
    }

    private static void assertSealed(JsonValue verdict, String release) {
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        assertThat(verdict.get("root").text()).isEqualTo("tpm");
        assertThat(verdict.get("release").text()).isEqualTo(release);
        assertThat(verdict.get("measured").text()).isEqualTo("image");
    }

    private static void assertSealedInABrowser(String url, String release) {
        try (Visitor visitor = new Visitor()) {
            visitor.driver().manage().timeouts().scriptTimeout(Duration.ofMinutes(3));
            visitor.arrive(URI.create(url + "/"));
            Object verdict = visitor.run("""
                    const { api } = await import('/common/api.js');
                    const { proof } = await api('status');
                    return JSON.stringify(await proof.sealed);
                    """);
            assertSealed(Json.parse((String) verdict), release);

            Map<?, ?> bytes = (Map<?, ?>) visitor.run("""
                    const bytes = {};
                    for (const { name, decodedBodySize } of performance.getEntriesByType('resource')) {
                      const kind = /sporf\\/v1\\/(keys|seals|measurements)\\//.exec(name)?.[1];
                      if (kind) bytes[kind] = (bytes[kind] ?? 0) + decodedBodySize;
                    }
                    return bytes;
                    """);
            System.out.println("A first visit's proofs and logs, in bytes: " + bytes);
            assertThat(bytes)
                    .hasSize(3)
                    .allSatisfy((kind, size) -> assertThat((Long) size).isPositive());
            assertThat(bytes.values().stream().mapToLong(Long.class::cast).sum())
                    .isLessThan(100_000);

            visitor.signIn(USER);
        }
    }

    private void assertRejectsTheBoot(String url, String policy) throws Exception {
        JsonValue verdict = fetch(url, policy, 1);
        assertThat(verdict.get("reason").text())
                .as(verdict.get("detail").text())
                .isEqualTo("pcr-not-allowed");
    }

    private static Caller caller(String url) {
        return new Caller(URI.create(url + "/"));
    }

    private JsonValue fetch(String url, String policy, int exit) throws Exception {
        Programs.Result result = verifier("fetch", url + "/api/status", "--policy", policy, "--json");
        assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
        return Json.parse(result.out());
    }

    private void succeed(String... arguments) throws Exception {
        Programs.Result result = verifier(arguments);
        assertThat(result.exit()).as(result.err()).isZero();
    }

    private Programs.Result verifier(String... arguments) throws Exception {
        return Programs.run(directory, Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", arguments));
    }
}
