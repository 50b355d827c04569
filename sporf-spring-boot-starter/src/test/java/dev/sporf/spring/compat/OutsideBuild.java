package dev.sporf.spring.compat;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Builds a project under {@code src/it} with a Maven of its own, which knows Sporf only as installed artifacts. */
final class OutsideBuild {
    static final Path WORK = Path.of("target/it").toAbsolutePath();

    /** Names this run of the tests, whose JVMs share what they build. */
    private static final String RUN =
            System.getProperty("sporf.test.run", UUID.randomUUID().toString());

    private OutsideBuild() {}

    /** Builds once for each variant, and returns the directory that the project's {@code output} property names. */
    static synchronized Path of(String project, String variant, String... options) {
        Path output = WORK.resolve(project + "-" + variant);
        Path stamp = output.resolve("built-for");
        try (FileChannel channel = FileChannel.open(WORK.resolve(output.getFileName() + ".lock"), CREATE, WRITE);
                FileLock lock = channel.lock()) {
            if (Files.notExists(stamp) || !Files.readString(stamp).equals(RUN)) {
                build(project, output, options);
                Files.writeString(stamp, RUN);
            }
            return output;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot build " + project, e);
        }
    }

    private static void build(String project, Path output, String... options) throws IOException, InterruptedException {
        Path maven = Path.of(System.getProperty("sporf.test.maven"), "bin", "mvn");
        List<String> command = new ArrayList<>(
                List.of("env", "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", maven.toString()));
        command.addAll(
                List.of("--batch-mode", "--quiet", "clean", "package", "-Dmaven.test.skip", "-Doutput=" + output));
        command.add("-Dmaven.repo.local=" + WORK.resolve("repository"));
        command.add("-Dmaven.repo.local.tail=" + System.getProperty("sporf.test.repository"));
        command.addAll(List.of(options));
        Programs.Result result = Programs.run(Path.of("src/it", project), command);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
    }
}
