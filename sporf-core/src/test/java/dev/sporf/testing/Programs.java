package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** Finds the programs that tests need. A missing one skips the test, or fails it when {@code CI=true}. */
public final class Programs {
    private Programs() {}

    /** Returns the program's path; {@code debianPackage} is what to install for it. */
    public static Path require(String program, String debianPackage) {
        Optional<Path> found = find(program);
        assume(found.isPresent(), program + " is missing: install the package " + debianPackage);
        return found.orElseThrow();
    }

    public static Optional<Path> find(String program) {
        String directories = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(directories)
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Skips the test unless something that can be installed is there. */
    public static void assume(boolean present, String remedy) {
        if (!present && Boolean.parseBoolean(System.getenv("CI"))) {
            throw new AssertionError(remedy);
        }
        Assumptions.assumeTrue(present, remedy);
    }

    /** The {@code java} that runs the tests. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** The tests' own, less the empty entry at its end, which a child would take for its working directory. */
    public static String classPath() {
        return System.getProperty("java.class.path").replaceFirst(File.pathSeparator + "$", "");
    }

    /** How a program ended. */
    public record Result(int exit, String out, String err) {}

    /** Runs a program to its end. */
    public static Result run(Path directory, List<String> command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("sporf-test", ".out");
        Path err = Files.createTempFile("sporf-test", ".err");
        Process process = builder(directory, command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            process.getOutputStream().close();
            int exit = process.waitFor();
            return new Result(
                    exit, new String(Files.readAllBytes(out), UTF_8), new String(Files.readAllBytes(err), UTF_8));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** What the verifier's jar remembers stays in the directory, and out of the user's home. */
    static ProcessBuilder builder(Path directory, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment()
                .put(
                        "XDG_STATE_HOME",
                        directory.toAbsolutePath().resolve("state-home").toString());
        return builder;
    }

    /** A loopback port that was free a moment ago. */
    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
