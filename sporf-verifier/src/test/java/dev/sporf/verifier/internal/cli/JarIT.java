package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.PuzzleMode;
import dev.sporf.PuzzleSettings;
import dev.sporf.SporfSettings;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Programs.Result;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import dev.sporf.testing.TestServer;
import dev.sporf.testing.TpmMaker;
import dev.sporf.verifier.TestPuzzles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, as a user runs it. */
class JarIT {
    private static final Path JAR = TestData.root().resolve("sporf-verifier/target/sporf-verifier.jar");

    @TempDir
    Path directory;

    @Test
    void enrolsFetchesAndVerifies() throws Exception {
        try (TestServer server = TestServer.start(Files.createDirectory(directory.resolve("server")))) {
            assertThat(jar("enroll", server.url(""), "--policy", "p.json", "--allow-software")
                            .exit())
                    .isZero();
            Result fetched = jar("fetch", server.url("/api/a"), "--policy", "p.json", "--receipt", "r.json");
            assertThat(fetched.exit()).isZero();
            assertThat(fetched.out()).isEqualTo("hello");
            assertThat(fetched.err()).startsWith("sealed").doesNotContain("SLF4J");
        }
        assertThat(jar("verify", "r.json", "--policy", "p.json").out()).startsWith("sealed");
        assertThat(jar("verify", "p.json", "--policy", "p.json").exit()).isEqualTo(1);
    }

    @Test
    void solvesPuzzlesAsAStrangerAndAsAKnownClient() throws Exception {
        Path known = Files.writeString(
                directory.resolve("known"), jar("client-key", "ada.key").out());
        Files.writeString(directory.resolve("other.key"), TestPuzzles.PRIVATE_KEY);
        PuzzleSettings puzzles = PuzzleSettings.builder()
                .mode(PuzzleMode.ALWAYS)
                .knownClients(known)
                .build();
        try (TestServer server = TestServer.start(
                directory, TestServer.settings(directory).puzzles(puzzles).build())) {
            Run.of("enroll", server.url(""), "--policy", directory.resolve("p.json"), "--allow-software")
                    .exits(0);
            assertThat(server.sporf().status().puzzles().solved()).isPositive();
            Object[] fetch = {"fetch", server.url("/api/a?q"), "--policy", directory.resolve("p.json")};

            assertThat(jar(fetch, "--client-key", "ada.key").out()).isEqualTo("hello");
            assertThat(server.sporf().status().puzzles().signed()).isPositive();
            assertThat(Run.of(fetch, "--client-key", directory.resolve("other.key"))
                            .exits(3)
                            .err())
                    .contains("sporf.puzzles.known-clients");
            assertThat(Run.of(fetch, "--max-puzzle-bits", 1).exits(3).err()).contains("raise --max-puzzle-bits");
        }
    }

    // The jar leaves out much of Bouncy Castle, which no test on the class path would notice.
    @Test
    void activatesCredentialsForRsaAndEccKeys() throws Exception {
        TpmMaker maker = new TpmMaker(directory.resolve("maker"));
        try (Swtpm tpm = maker.make("web")) {
            List<String> fingerprints = List.of(maker.fingerprint(tpm, "rsa"), maker.fingerprint(tpm, "ecc384"));
            SporfSettings settings = TestServer.settings(directory)
                    .tpmDevice(tpm.device())
                    .enrolment(true)
                    .build();
            try (TestServer server = TestServer.start(directory, settings)) {
                for (String key : fingerprints) {
                    Result result = jar("enroll", server.url(""), "--policy", key, "--ek", key, "--ca", maker.issuer());
                    assertThat(result.out()).as("%s", result).contains("root: tpm");
                }
            }
        }
    }

    @Test
    void processesThatEnrolAtOnceLoseNothing() throws Exception {
        List<String> origins = List.of("https://a.example", "https://b.example", "https://c.example");
        ExecutorService threads = Executors.newCachedThreadPool();
        try (StagedServer server = new StagedServer()) {
            List<Callable<Result>> enrolments = origins.stream()
                    .<Callable<Result>>map(origin ->
                            () -> jar("enroll", server.url(), "--policy", "p.json", "--first-use", "--origin", origin))
                    .toList();
            for (Future<Result> enrolment : threads.invokeAll(enrolments)) {
                assertThat(enrolment.get().exit()).as("%s", enrolment.get()).isZero();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(directory.resolve("p.json")).content().contains(origins);
    }

    @Test
    void holdsNoTpmStackNativeCodeOrSignature() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("picocli/CommandLine.class")
                    .noneMatch(name -> name.matches("tss/.*|.*\\.(so|dylib|dll|SF|DSA|RSA)"));
        }
    }

    private Result jar(Object... args) throws IOException, InterruptedException {
        return Programs.run(
                directory, Run.words(Programs.java(), "-jar", JAR, args).toList());
    }
}
