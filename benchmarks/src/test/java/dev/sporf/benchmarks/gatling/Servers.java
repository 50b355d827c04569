package dev.sporf.benchmarks.gatling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;

/** Drives a {@code ServerSeries} on loopback, in a JVM that ends with this one. */
final class Servers implements AutoCloseable {
    private static final String READY = "ready: ";

    /** One server's keys. */
    record Keys(String scheme, int workers, int poolSize, int refillBelow) {}

    private final int port;
    private final Process process;
    private final PrintStream commands;
    private final BufferedReader output;

    Servers() {
        try {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            process = new ProcessBuilder(
                            java,
                            "-Xms1g",
                            "-Xmx1g",
                            "-XX:+AlwaysPreTouch",
                            "-XX:+UseParallelGC",
                            "-cp",
                            System.getProperty("server.classpath"),
                            "dev.sporf.benchmarks.server.ServerSeries")
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Replaces the server, and waits until the new one's pool is full. */
    void start(Keys keys) {
        start(keys, "--sporf.puzzles.mode=off"); // The paper's stages drain the pool on purpose.
    }

    void start(Keys keys, String puzzleOptions) {
        long began = System.nanoTime();
        commands.println(String.join(
                " ",
                "--server.port=" + port,
                "--server.shutdown=immediate",
                "--server.tomcat.accept-count=4096",
                "--logging.level.dev.sporf=error",
                "--sporf.epoch.refresh=500ms",
                puzzleOptions,
                "--sporf.keys.scheme=" + keys.scheme(),
                "--sporf.keys.workers=" + keys.workers(),
                "--sporf.keys.pool-size=" + keys.poolSize(),
                "--sporf.keys.refill-below=" + keys.refillBelow()));
        String engine = awaitReady();
        System.out.printf("%s on %s, after %d ms%n", keys, engine, (System.nanoTime() - began) / 1_000_000);
    }

    /** Of all its threads. */
    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        commands.close();
    }

    private String awaitReady() {
        try {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(READY)) {
                    return line.substring(READY.length());
                }
                System.out.println(line);
            }
        } catch (IOException e) {
            throw new RunFailure("The benchmark server cannot be heard", e);
        }
        throw new RunFailure("The benchmark server has ended");
    }
}
