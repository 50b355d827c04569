package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** Starts real JVMs, which print their application logs. */
@Tag("slow")
class ProcessCodeTest {
    private static final String PRINTER = LogPrinter.class.getName();
    private static final String PRINTER_FILE = PRINTER.replace('.', '/') + ".class";

    private final Path folder;

    ProcessCodeTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void aMovedAndRenamedJarGivesTheSameLogAndAChangedByteDoesNot() throws Exception {
        Path jar = application("one/shop.jar", "a");
        Path moved = Files.copy(
                jar, Files.createDirectory(folder.resolve("two + 100%")).resolve("shop-2.jar"));

        List<LogEntry> log = run(List.of(), "-jar", jar.toString());

        assertThat(log).startsWith(ClassPathElement.measure(jar).entries().toArray(LogEntry[]::new));
        assertThat(log)
                .extracting(LogEntry::name)
                .containsExactly(PRINTER + ".jar", log.get(1).name(), "slf4j-api.jar");
        assertThat(run(List.of(), "-jar", moved.toString())).isEqualTo(log);
        assertThat(run(List.of(), "-jar", application("one/shop.jar", "b").toString()))
                .doesNotContain(log.get(0));
    }

    @Test
    void coversAgentsAndEveryPathThatTheJvmIsGiven() throws Exception {
        Jars.library(folder.resolve("agent/boot.jar"), "agentboot");
        String manifest = "Premain-Class: " + PRINTER + "\nBoot-Class-Path: boot.jar\nAutomatic-Module-Name: spy";
        Path agent = Jars.write(folder.resolve("agent/a.jar"), manifest, Map.of());
        Jars.library(folder.resolve("boot.jar"), "boot");
        Jars.library(folder.resolve("modules/m.jar"), "modular");
        Jars.library(folder.resolve("patch.jar"), "patch");
        Jars.library(folder.resolve("lib/l.jar"), "wildcard");

        List<LogEntry> log = run(
                List.of("JAVA_TOOL_OPTIONS=-javaagent:" + agent + "=licence=hunter2"),
                "-agentlib:instrument=" + agent,
                "-Xbootclasspath/a:boot.jar",
                "-p",
                "modules",
                "--patch-module",
                "java.sql=patch.jar",
                "-cp",
                String.join(File.pathSeparator, application("app.jar", "a").toString(), "lib/*", "missing.jar"),
                PRINTER);

        assertThat(log)
                .extracting(LogEntry::name)
                .contains("agent/spy.jar", "agentboot.jar", "native-agent/" + System.mapLibraryName("instrument"))
                .contains("boot.jar", "modular.jar", "patch.jar", "wildcard.jar")
                .noneMatch(name ->
                        name.startsWith("unmeasured/") || name.contains("hunter2") || name.contains(folder.toString()));
    }

    @Test
    void anEmptyElementIsTheWorkingDirectoryOnlyIfTheJvmLoadsFromThere() throws Exception {
        String jar = application("app.jar", "a").toString();
        List<LogEntry> alone = run(List.of(), "-cp", jar, PRINTER);
        assertThat(run(List.of(), "-cp", jar + File.pathSeparator, PRINTER)).hasSize(alone.size() + 1);

        // This JVM does not, whatever its property says.
        Path working = Path.of("").toAbsolutePath();
        assertThat(ProcessCode.classPath("app.jar" + File.pathSeparator))
                .doesNotContain(working)
                .hasSize(1);
    }

    @Test
    void coversAnAgentThatIsAttachedLater() throws Exception {
        Path agent = Jars.write(
                folder.resolve("late.jar"), "Agent-Class: " + PRINTER + "\nAutomatic-Module-Name: late", Map.of());
        String jar = application("app.jar", "a").toString();

        assertThat(run(List.of(), "-Djdk.attach.allowAttachSelf", "-jar", jar, agent.toString()))
                .extracting(LogEntry::name)
                .endsWith("agent/late.jar");
    }

    private Path application(String name, String resource) throws IOException {
        String manifest = "Main-Class: " + PRINTER + "\nClass-Path: " + locationOf(ApplicationLog.class) + "\n  "
                + locationOf(Logger.class);
        try (InputStream in = requireNonNull(LogPrinter.class.getResourceAsStream("/" + PRINTER_FILE))) {
            String printer = new String(in.readAllBytes(), ISO_8859_1);
            return Jars.write(folder.resolve(name), manifest, Map.of(PRINTER_FILE, printer, "resource", resource));
        }
    }

    private static String locationOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source.getLocation().toString();
    }

    private List<LogEntry> run(List<String> environment, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("env", "-u", "JAVA_TOOL_OPTIONS"));
        command.addAll(environment);
        command.addAll(List.of(Programs.java(), "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(arguments));
        Programs.Result result = Programs.run(folder, command);
        assertThat(result.exit()).as(result.err()).isZero();
        String lastLine = result.out().lines().reduce("", (earlier, later) -> later);
        return MeasurementList.read(Base64.getDecoder().decode(lastLine)).entries();
    }
}
