package dev.sporf.verifier.internal.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** A release that {@code policy add} makes is what a real JVM logs, no more and no less. */
@Tag("slow")
class BuiltReleaseTest {
    private final Path directory;
    private final PolicyTool policy;

    /** The application of the child JVMs. */
    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) throws IOException {
            ServedLog log = ApplicationLog.ofThisProcess().served();
            try (OutputStream out = Files.newOutputStream(Path.of("log"))) {
                log.writeTo(out, 0, log.count());
            }
        }
    }

    BuiltReleaseTest(@TempDir Path directory) {
        this.directory = directory;
        this.policy = new PolicyTool(directory);
    }

    @Test
    void classesResourcesAndALibraryDirectory() throws Exception {
        Path classes = writeClasses();
        Path conf = Files.createDirectory(directory.resolve("conf"));
        Files.writeString(conf.resolve("logback.xml"), "<configuration/>");
        Path lib = Files.createDirectories(directory.resolve("lib/unused")).getParent();
        policy.jar("lib/unused/deep.jar", Map.of("deep/D.class", ""));
        Files.writeString(directory.resolve("lib/README"), "");
        policy.jar("lib/a.jar", Map.of("a.txt", ""));
        policy.jar("lib/B.JAR", Map.of("b.txt", ""));
        Files.copy(home(Logger.class), directory.resolve("lib/slf4j.jar"));
        Path core = home(ApplicationLog.class);

        String classPath = String.join(File.pathSeparator, "classes", "conf", "lib/*", core.toString());
        assertSame(List.of("-cp", classPath, Writer.class.getName()), classes, conf, requireNonNull(lib), core);
    }

    @Test
    void aManifestsClassPathAndAnIndex() throws Exception {
        writeClasses();
        Files.createDirectory(directory.resolve("my lib"));
        policy.jar("my lib/x.jar", Map.of("META-INF/MANIFEST.MF", "Class-Path: y.jar ../app.jar\n"));
        policy.jar("my lib/y.jar", Map.of("META-INF/INDEX.LIST", "JarIndex-Version: 1.0\n\nz.jar\nz\n"));
        policy.jar("my lib/z.jar", Map.of("z/Z.class", ""));
        Files.createSymbolicLink(directory.resolve("slf4j.jar"), home(Logger.class));
        Path core = home(ApplicationLog.class);
        Files.createSymbolicLink(directory.resolve("core"), core);
        String references = "classes/ slf4j.jar gone.jar my%20lib/x.jar core" + (Files.isDirectory(core) ? "/" : "");
        String manifest =
                "Manifest-Version: 1.0\nMain-Class: " + Writer.class.getName() + "\nClass-Path: " + references + "\n";
        Path jar = policy.jar("app.jar", Map.of("META-INF/MANIFEST.MF", manifest));

        assertSame(List.of("-jar", "app.jar"), jar);
    }

    private void assertSame(List<String> arguments, Path... files) throws Exception {
        List<String> command = new ArrayList<>(List.of(Programs.java(), "-XX:TieredStopAtLevel=1"));
        command.addAll(arguments);
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
        policy.change("add", files, "--release", "1", "--baseline", "shop");

        ListedRelease release =
                requireNonNull(policy.read().baselines().get("shop")).releases().get(0);
        assertThat(release.application().entrySet().stream()
                        .flatMap(entry -> entry.getValue().stream().map(digest -> entry.getKey() + " " + digest)))
                .hasSizeGreaterThan(5)
                .containsExactlyInAnyOrderElementsOf(
                        MeasurementList.read(Files.readAllBytes(directory.resolve("log"))).entries().stream()
                                .map(entry -> entry.name() + " " + entry.digest())
                                .toList());
    }

    private Path writeClasses() throws IOException {
        String name = Writer.class.getName().replace('.', '/') + ".class";
        Path file = directory.resolve("classes").resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream in = requireNonNull(Writer.class.getResourceAsStream("/" + name))) {
            Files.copy(in, file);
        }
        return directory.resolve("classes");
    }

    private static Path home(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
