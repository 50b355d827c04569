package dev.sporf.spring;

import static dev.sporf.testing.TestKernel.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.TestKernel;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Measured;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the kernel's list to a client's verdict, with swtpm, Tomcat and the Java client. */
@Tag("slow")
class KernelListTest {
    private static final LogEntry JAVA = entry("/usr/bin/java");
    private static final int MANY = 100_000;

    private final Path directory;
    private final List<URI> requested = new CopyOnWriteArrayList<>();
    private final AtomicInteger files = new AtomicInteger();
    private TestKernel kernel;
    private TestServer server;

    KernelListTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @BeforeEach
    void start() throws IOException {
        kernel = TestKernel.boot(directory);
        kernel.measure(List.of(JAVA));
        server = TestServer.start(
                directory,
                TestServer.settings(directory)
                        .tpmDevice(kernel.device())
                        .imaLog(kernel.list().toString())
                        .build());
    }

    @AfterEach
    void stop() throws IOException {
        try (TestKernel stopped = kernel) {
            if (server != null) {
                server.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 50})
    void aListMayGrowDuringEveryQuote(int growth) throws Exception {
        SporfClient client = client(false);
        kernel.measureDuringQuotes(() -> excludedFiles(growth));

        for (int i = 0; i < 3; i++) {
            assertSealed(client);
        }
        assertThat(attestation().count(LogName.IMA).orElseThrow()).isGreaterThanOrEqualTo(2 + 2L * growth);

        kernel.measure(List.of(entry("/tmp/unknown")));
        assertNotAllowed(client, "/tmp/unknown");
    }

    @Test
    void aViolationReplaysAndOnlyAllowViolationsAllowsIt() throws Exception {
        byte[] violation = JAVA.bytes();
        Arrays.fill(violation, 4, 24, (byte) 0);
        kernel.measure(List.of(new LogReader(violation).next()));

        assertSealed(client(true));
        assertNotAllowed(client(false), "a violation, said to be for /usr/bin/java");
    }

    @Test
    void oddNamesAreAllowedExactlyAndShownSafely() throws Exception {
        byte[] notUtf8 = entry("/a/?").bytes();
        notUtf8[notUtf8.length - 2] = (byte) 0xff;
        LogEntry[] odd = {
            entry("/a/tab\tand\nline"),
            entry("/a/\"quoted\"\\"),
            entry("/a/caf\u00e9 \ud83d\ude00"),
            entry("/a/" + "x".repeat(4092)),
            entry("__proto__"),
            new LogReader(notUtf8).next()
        };
        kernel.measure(List.of(odd));
        SporfClient client = client(false, odd);
        assertSealed(client);

        kernel.measure(List.of(entry("/a/\u001b[2J\n")));
        assertNotAllowed(client, "/a/\\u001b[2J\\u000a");
    }

    @Test
    void ofALongListOnlyNewEntriesAreReadAndFetched() throws Exception {
        SporfClient client = client(false);
        // So many extensions could keep the TPM from a running server until its epoch is stale.
        server.sporf().stop();
        kernel.measure(excludedFiles(MANY - 2));
        server.sporf().start();
        assertSealed(client);

        // A server that read any of it again would find no entries there.
        Files.write(kernel.list(), new byte[(int) Files.size(kernel.list())], StandardOpenOption.WRITE);
        requested.clear();
        kernel.measure(excludedFiles(3));
        assertSealed(client);
        assertSealed(client);

        assertThat(imaRanges()).containsExactly("from=" + MANY + "&to=" + (MANY + 3));
    }

    @Test
    void afterARebootNeitherSideGoesOnFromItsOffset() throws Exception {
        SporfClient client = client(false);
        assertSealed(client);

        server.sporf().stop();
        kernel.reboot(List.of(entry("/tmp/unknown"), JAVA));
        server.sporf().start();

        assertNotAllowed(client, "/tmp/unknown");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void aResetUnderARunningServerBeginsANewRunWithTheNewList(int newFiles) throws Exception {
        kernel.measure(List.of(entry("/srv/of-the-first-boot")));
        SporfClient client = client(false);
        assertSealed(client);
        Attestation before = attestation();

        kernel.reboot(excludedFiles(newFiles));
        awaitRunWith(1 + newFiles);
        requested.clear();
        assertSealed(client);

        assertThat(attestation().run()).isNotEqualTo(before.run());
        // The first boot's three entries are tried first, and begin as the shorter list does.
        assertThat(imaRanges()).isEqualTo(newFiles == 0 ? List.of() : List.of("from=3&to=6", "from=0&to=3"));
        assertThat(names(before)).containsExactly("boot_aggregate", "/usr/bin/java", "/srv/of-the-first-boot");
        kernel.measure(List.of(entry("/tmp/unknown")));
        assertNotAllowed(client, "/tmp/unknown");
    }

    @Test
    void aResetEndsTheRunThoughTheListNoLongerMatches() throws Exception {
        kernel.hibernate();
        provokeAQuote();

        await().pollInterval(Duration.ofMillis(20)).untilAsserted(() -> {
            assertThat(server.sporf().status().epochAge()).isEmpty();
            assertThat(server.sporf().status().whyNotSigning().orElseThrow()).contains("hibernation");
        });
    }

    private void awaitRunWith(long count) throws Exception {
        provokeAQuote();
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> attestation().count(LogName.IMA).orElseThrow() == count
                        && server.sporf().status().isSigning());
    }

    private void provokeAQuote() throws IOException, InterruptedException {
        HttpClient.newHttpClient().send(request(), HttpResponse.BodyHandlers.discarding());
    }

    private void assertSealed(SporfClient client) throws VerificationException {
        assertThat(client.send(request()).awaitSeal().measured()).isEqualTo(Measured.KERNEL);
    }

    private void assertNotAllowed(SporfClient client, String detail) {
        assertThatThrownBy(() -> client.send(request()).awaitSeal())
                .hasFieldOrPropertyWithValue("reason", Reason.MEASUREMENT_NOT_ALLOWED)
                .hasMessageContaining(detail);
    }

    private HttpRequest request() {
        return HttpRequest.newBuilder(server.url("/api/a")).build();
    }

    private List<LogEntry> excludedFiles(int count) {
        return Stream.generate(() -> entry("/srv/" + files.incrementAndGet()))
                .limit(count)
                .toList();
    }

    private List<String> imaRanges() {
        return requested.stream()
                .filter(url -> url.getPath().endsWith("/ima"))
                .map(URI::getQuery)
                .toList();
    }

    private List<String> names(Attestation attestation) throws IOException {
        List<String> names = new ArrayList<>();
        resources()
                .log(attestation.run(), attestation.log(LogName.IMA))
                .entriesAfter(0)
                .forEach(entry -> names.add(entry.name()));
        return names;
    }

    private Attestation attestation() throws IOException {
        return resources().identity(deadline()).epoch().attestation();
    }

    private ProofClient resources() {
        return ProofClient.of(server.url(""), ProofCredentials.NONE);
    }

    private static Deadline deadline() {
        return Deadline.after(Duration.ofMinutes(1));
    }

    /** A client that allows the first two entries, these, and all of {@code /srv}. */
    private SporfClient client(boolean allowViolations, LogEntry... more) throws IOException {
        Map<String, List<String>> digests = new HashMap<>();
        Stream.concat(Stream.of(TestKernel.BOOT_AGGREGATE, JAVA), Stream.of(more))
                .forEach(entry -> digests.put(entry.name(), List.of(entry.digest())));
        Map<String, Object> ima =
                Map.of("digests", digests, "excludes", List.of("/srv/*"), "allowViolations", allowViolations);
        Identity identity = resources().identity(deadline());
        JsonObject policy = new JsonObject()
                .put("version", 1)
                .put(
                        "machines",
                        List.of(
                                machine("web", identity.attestationKey()),
                                machine("time", identity.timeAttestationKey())))
                .put("baselines", Map.of("web", Map.of("ima", ima), "time", Map.of()));
        return SporfClient.builder(Policy.parse(policy.toString()))
                .httpClient(HttpClient.newBuilder().proxy(new Recorder()).build())
                .build();
    }

    private static Map<String, Object> machine(String role, Bytes key) {
        return Map.of("name", role, "role", role, "attestationKey", key, "root", "first-use", "baseline", role);
    }

    /** The JDK's client asks this about every request. */
    private final class Recorder extends ProxySelector {
        @Override
        public List<Proxy> select(URI url) {
            requested.add(url);
            return List.of(Proxy.NO_PROXY);
        }

        @Override
        public void connectFailed(URI url, SocketAddress proxy, IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
