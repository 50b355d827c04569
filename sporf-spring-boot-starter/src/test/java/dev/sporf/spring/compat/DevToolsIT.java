package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The consumer as an IDE runs it, with real DevTools, on swtpm. The JVM is looked at from outside. */
class DevToolsIT {
    private static final int RESTARTS = 3;

    @TempDir
    Path directory;

    /** What a restart could leak. */
    private record Held(List<String> threads, List<String> files, long loaders, long instances, long pools) {}

    @ParameterizedTest
    @MethodSource("dev.sporf.spring.compat.Stack#all")
    void eachRestartMeasuresTheNewClassesAndLeavesNothingBehind(Stack stack) throws Exception {
        URI url = URI.create("http://127.0.0.1:" + Programs.freePort());
        try (Swtpm tpm = Swtpm.start(Files.createDirectory(directory.resolve("tpm")));
                Service app = Service.start(directory, command(stack, url, tpm))) {
            String pid = app.awaitOutput("restartedMain.*Starting ConsumerApplication .*with PID (\\d+)");
            awaitStarts(app, 1);
            Policy before = Policy.trustOnFirstUse(url);
            Set<String> runs = new HashSet<>(Set.of(sealedRun(url)));

            restart(app, 1);
            runs.add(sealedRun(url));
            assertThatThrownBy(() -> SporfClient.of(before).send(hello(url)))
                    .isInstanceOfSatisfying(
                            RejectedException.class,
                            e -> assertThat(e.reason()).isEqualTo(Reason.MEASUREMENT_NOT_ALLOWED))
                    .hasMessageContaining("com.example.consumer/");
            Held afterOne = held(stack, pid);
            assertThat(afterOne.threads()).containsExactly("sporf-epoch", "sporf-keys-1", "sporf-static", "sporf-tpm");
            assertThat(afterOne.loaders()).isPositive();

            for (int i = 2; i <= RESTARTS; i++) {
                restart(app, i);
                runs.add(sealedRun(url));
            }
            assertThat(runs).hasSize(RESTARTS + 1);
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                Held now = held(stack, pid);
                assertThat(now.threads()).isEqualTo(afterOne.threads());
                assertThat(now.files())
                        .hasSizeLessThanOrEqualTo(afterOne.files().size());
                assertThat(now.loaders()).as("class loaders").isLessThanOrEqualTo(afterOne.loaders());
                assertThat(now.instances()).as("instances").isBetween(1L, afterOne.instances());
                assertThat(now.pools()).as("key pools").isBetween(1L, afterOne.pools());
            });
        }
    }

    private List<String> command(Stack stack, URI url, Swtpm tpm) throws IOException {
        unpack(stack.jar());
        Path devTools = OutsideBuild.WORK.resolve("devtools-boot" + stack.boot() + ".jar");
        return List.of(
                stack.java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-cp",
                String.join(File.pathSeparator, "classes", "lib/*", devTools.toString()),
                "com.example.consumer.ConsumerApplication",
                "--server.address=127.0.0.1",
                "--server.port=" + url.getPort(),
                "--spring.devtools.livereload.enabled=false",
                "--spring.devtools.restart.poll-interval=200ms",
                "--spring.devtools.restart.quiet-period=100ms",
                "--sporf.proofs.linger=0",
                "--sporf.tpm.device=" + tpm.device());
    }

    private void unpack(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("BOOT-INF"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path file = directory.resolve(
                        zip.getPath("BOOT-INF").relativize(entry).toString());
                Files.createDirectories(file.getParent());
                Files.copy(entry, file);
            }
        }
    }

    private void restart(Service app, int number) throws IOException {
        Files.writeString(directory.resolve("classes/change-" + number + ".properties"), "changed");
        awaitStarts(app, number + 1);
    }

    private static void awaitStarts(Service app, int count) throws IOException {
        app.awaitOutput("(?s)\\A(?>.*?(Started ConsumerApplication)){" + count + "}");
    }

    private static HttpRequest hello(URI url) {
        return HttpRequest.newBuilder(url.resolve("/ops/hello")).build();
    }

    private static String sealedRun(URI url) throws VerificationException {
        VerifiedResponse sealed =
                SporfClient.of(Policy.trustOnFirstUse(url)).send(hello(url)).awaitSeal();
        JsonValue epoch = Json.parse(sealed.receipt().toJson()).get("seal").get("epoch");
        return epoch.get("attestation").get("run").text();
    }

    private Held held(Stack stack, String pid) throws Exception {
        String heap = jcmd(stack, pid, "GC.class_histogram");
        List<String> threads = Pattern.compile("(?m)^\"(sporf-[^\"]*)")
                .matcher(jcmd(stack, pid, "Thread.print"))
                .results()
                .map(thread -> thread.group(1))
                .sorted()
                .toList();
        return new Held(
                threads,
                openFiles(pid),
                instances(heap, "RestartClassLoader"),
                instances(heap, "Sporf"),
                instances(heap, "P256Scheme"));
    }

    private String jcmd(Stack stack, String pid, String command) throws Exception {
        Path jcmd = Path.of(stack.java()).resolveSibling("jcmd");
        Programs.Result result = Programs.run(directory, List.of(jcmd.toString(), pid, command));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    private static long instances(String histogram, String simpleName) {
        return Pattern.compile("(?m)^ *\\d+: +(\\d+) +\\d+ +[a-z0-9.]+\\." + simpleName + "$")
                .matcher(histogram)
                .results()
                .mapToLong(row -> Long.parseLong(row.group(1)))
                .sum();
    }

    /** Without sockets, which come and go with clients. */
    private static List<String> openFiles(String pid) throws IOException {
        Path descriptors = Path.of("/proc", pid, "fd");
        Assumptions.assumeTrue(Files.isDirectory(descriptors), "only Linux lists a process's files");
        try (Stream<Path> links = Files.list(descriptors)) {
            return links.flatMap(DevToolsIT::target)
                    .filter(name -> name.startsWith("/"))
                    .toList();
        }
    }

    private static Stream<String> target(Path link) {
        try {
            return Stream.of(Files.readSymbolicLink(link).toString());
        } catch (IOException closedMeanwhile) {
            return Stream.empty();
        }
    }
}
