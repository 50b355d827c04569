package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program that runs beside a test, with its output in a file. */
public final class Service implements AutoCloseable {
    private final Process process;
    private final Path log;

    private Service(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Service start(Path directory, List<String> command) throws IOException {
        Path log = Files.createTempFile(directory, "service", ".log");
        ProcessBuilder builder = Programs.builder(directory, command);
        return new Service(
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
    }

    /** Runs a jar of this repository, named from its top. */
    public static Service startJar(Path directory, String jar, String... arguments) throws IOException {
        return start(directory, jarCommand(jar, arguments));
    }

    public static List<String> jarCommand(String jar, String... arguments) {
        Stream<String> java = Stream.of(
                Programs.java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                TestData.root().resolve(jar).toString());
        return Stream.concat(java, Arrays.stream(arguments)).toList();
    }

    /** Waits until the output matches, and returns the pattern's first group. */
    public String awaitOutput(String regex) throws IOException {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        Matcher matcher = pattern.matcher(output());
        assertThat(matcher.find()).as(output()).isTrue();
        return matcher.group(1);
    }

    public long pid() {
        return process.pid();
    }

    public String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    @Override
    public void close() {
        process.destroy();
        try {
            process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        } finally {
            process.destroyForcibly();
        }
    }
}
