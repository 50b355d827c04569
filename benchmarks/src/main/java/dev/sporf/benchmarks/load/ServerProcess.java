package dev.sporf.benchmarks.load;

import dev.sporf.benchmarks.server.BenchmarkServer;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The benchmark server in a JVM of its own, so that its CPU time is its own. */
final class ServerProcess implements AutoCloseable {
    private final HttpClient http = HttpClient.newHttpClient();
    private final Process process;
    private final int port;

    private ServerProcess(Process process, int port) {
        this.process = process;
        this.port = port;
    }

    /** {@code -Dserver.options} adds JVM options. */
    static ServerProcess start(String... options) throws IOException, InterruptedException {
        return start(BenchmarkServer.class, options);
    }

    static ServerProcess start(Class<?> main, String... options) throws IOException, InterruptedException {
        int port = freePort();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-Dserver.port=" + port));
        command.addAll(List.of(options));
        Pattern.compile(" +")
                .splitAsStream(System.getProperty("server.options", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        ServerProcess server =
                new ServerProcess(new ProcessBuilder(command).inheritIO().start(), port);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        server.awaitListening();
        return server;
    }

    InetSocketAddress address() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    URI url(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    /** All its threads: requests, key workers, quotes, the collector and the compiler. */
    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Collects its garbage first. */
    JsonValue footprint() throws IOException, InterruptedException {
        return get("/footprint");
    }

    long compilerMillis() throws IOException, InterruptedException {
        return get("/compiler-millis").number();
    }

    /** From Linux's account of the process. */
    long residentBytes() throws IOException {
        String status = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status"));
        return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    long threads() throws IOException {
        return entriesOf("task");
    }

    long openFiles() throws IOException {
        return entriesOf("fd");
    }

    @Override
    public void close() {
        process.destroy();
    }

    private long entriesOf(String directory) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", String.valueOf(process.pid()), directory))) {
            return entries.count();
        }
    }

    private JsonValue get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url(path)).build();
        return Json.parse(
                http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
    }

    private void awaitListening() throws IOException, InterruptedException {
        for (int attempt = 0; attempt < 600 && process.isAlive(); attempt++) {
            try {
                footprint();
                return;
            } catch (ConnectException notYet) {
                Thread.sleep(100);
            }
        }
        throw new IOException("The benchmark server did not start");
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
