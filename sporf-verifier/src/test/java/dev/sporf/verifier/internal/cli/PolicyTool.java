package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/** Runs the policy commands on one file, and builds jars for them. */
public final class PolicyTool {
    public final Path file;

    private final Path directory;

    public PolicyTool(Path directory) {
        this.directory = directory;
        this.file = directory.resolve("policy.json");
    }

    /** Runs a command that must succeed, and returns all that it said. */
    public String change(String command, Object... args) {
        Run run = run(command, args).exits(0);
        return run.out() + run.err();
    }

    Run run(String command, Object... args) {
        return Run.of("policy", command, "--policy", file, args);
    }

    /** Runs a command that must be refused and leave the file alone, and returns the complaint. */
    String refused(String command, Object... args) throws IOException {
        byte[] before = Files.readAllBytes(file);
        Run run = run(command, args).exits(2);
        assertThat(file).hasBinaryContent(before);
        return run.err();
    }

    PolicyDocument read() {
        return PolicyOption.read(file);
    }

    Baseline web() {
        return read().baseline(read().machines().get(0));
    }

    LogBaseline log(LogName name) {
        return web().log(name).orElseThrow();
    }

    List<String> releaseNames() {
        return web().releases().stream().map(ListedRelease::name).toList();
    }

    ListedRelease listed(String release) {
        return web().release(release).orElseThrow();
    }

    /** A Spring Boot jar with a library that all versions share, and one of its own. */
    public Path release(String version) throws IOException {
        return jar(
                "shop-" + version + ".jar",
                Map.of(
                        "META-INF/MANIFEST.MF",
                        "Manifest-Version: 1.0\nStart-Class: Shop\n",
                        "BOOT-INF/lib/shared.jar",
                        "shared",
                        "BOOT-INF/lib/own-" + version + ".jar",
                        version));
    }

    Path jar(String name, Map<String, String> files) throws IOException {
        Path jar = directory.resolve(name);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> entry : files.entrySet()) {
                ZipEntry file = new ZipEntry(entry.getKey());
                file.setTime(1_000_000_000_000L);
                out.putNextEntry(file);
                out.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return jar;
    }
}
