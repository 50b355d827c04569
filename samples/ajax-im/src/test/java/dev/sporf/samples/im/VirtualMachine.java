package dev.sporf.samples.im;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running QEMU with the messenger in it, known by what its console shows. */
abstract class VirtualMachine implements AutoCloseable {
    static final Path MODULE = TestData.root().resolve("samples/ajax-im");
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Pattern ENDORSEMENT_KEY = Pattern.compile("Endorsement key (\\p{XDigit}{64}) \\(RSA");

    final Process qemu;
    private final Path console;
    private final int port;

    /** Switches it on. What it prints is kept in target/qemu-NAME.log. */
    VirtualMachine(ProcessBuilder builder, String name, int port) throws IOException {
        this.console = MODULE.resolve("target/qemu-" + name + ".log");
        this.qemu = builder.redirectErrorStream(true)
                .redirectOutput(console.toFile())
                .start();
        this.port = port;
    }

    /** Waits for the sample, and returns its address from outside. */
    String awaitSample() throws IOException, InterruptedException {
        awaitOutput(0, "The sample runs at");
        String url = "http://127.0.0.1:" + port;
        // Under emulation, the first answer takes longer than the verifier waits.
        HttpRequest first = HttpRequest.newBuilder(URI.create(url + "/api/status"))
                .timeout(PATIENCE)
                .build();
        HttpResponse<String> answer = HttpClient.newHttpClient().send(first, BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return url;
    }

    /** The fingerprint of the endorsement key, read from the host's own log as a user would. */
    String endorsementKey() throws IOException {
        Matcher announcement = ENDORSEMENT_KEY.matcher(output());
        assertThat(announcement.find())
                .as("%s names an endorsement key", console)
                .isTrue();
        return announcement.group(1);
    }

    String awaitOutput(int from, String text) throws IOException {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> hasFailed() || output().indexOf(text, from) >= 0);
        String shown = output().substring(from);
        assertThat(shown).contains(text);
        return shown;
    }

    private boolean hasFailed() throws IOException {
        return !qemu.isAlive() || output().contains("The service ended");
    }

    String output() throws IOException {
        return Files.readString(console, ISO_8859_1);
    }

    static String script(String name) {
        return MODULE.resolve("src/test/qemu").resolve(name).toString();
    }

    static void succeed(Path directory, String... command) throws Exception {
        Programs.Result result = Programs.run(directory, List.of(command));
        assertThat(result.exit()).as(result.err()).isZero();
    }

    @Override
    public abstract void close() throws IOException;
}
