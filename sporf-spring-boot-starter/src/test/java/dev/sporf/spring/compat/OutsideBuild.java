package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Builds a project under {@code src/it} with a Maven of its own, which knows Sporf only as installed artifacts. */
final class OutsideBuild {
    static final Path WORK = Path.of("target/it").toAbsolutePath();

    private static final Map<String, Path> BUILT = new ConcurrentHashMap<>();

    private OutsideBuild() {}

    /** Builds once for each variant, and returns the directory that the project's {@code output} property names. */
    static Path of(String project, String variant, String... options) {
        return BUILT.computeIfAbsent(project + "-" + variant, name -> build(project, WORK.resolve(name), options));
    }

    private static Path build(String project, Path output, String... options) {
        Path maven = Path.of(System.getProperty("sporf.test.maven"), "bin", "mvn");
        List<String> command = new ArrayList<>(
                List.of("env", "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", maven.toString()));
        command.addAll(
                List.of("--batch-mode", "--quiet", "clean", "package", "-Dmaven.test.skip", "-Doutput=" + output));
        command.add("-Dmaven.repo.local=" + WORK.resolve("repository"));
        command.add("-Dmaven.repo.local.tail=" + System.getProperty("sporf.test.repository"));
        command.addAll(List.of(options));
        try {
            Programs.Result result = Programs.run(Path.of("src/it", project), command);
            assertThat(result.exit()).as(result.out() + result.err()).isZero();
            return output;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot build " + project, e);
        }
    }
}
