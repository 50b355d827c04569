package dev.sporf;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The daemon in the tests' own JVM, on a real socket. */
public final class TestDaemon implements AutoCloseable {
    public static final String USER = System.getProperty("user.name");

    private final Path socket;
    private final DaemonOptions options;
    private Daemon daemon;

    private TestDaemon(Path socket, DaemonOptions options) {
        this.socket = socket;
        this.options = options;
    }

    /** Options are {@code name=value}, and override the ones here. */
    public static TestDaemon prepare(Path directory, String... options) {
        Path socket = directory.resolve("daemon.sock");
        Map<String, String> all = new LinkedHashMap<>(Map.of(
                "sporf.daemon.socket",
                socket.toString(),
                "sporf.daemon.clients",
                USER,
                "sporf.state-dir",
                directory.resolve("daemon").toString(),
                "sporf.keys.pool-size",
                "64",
                "sporf.epoch.min-interval",
                "10ms",
                "sporf.proofs.linger",
                "0"));
        Stream.of(options).map(option -> option.split("=", 2)).forEach(option -> all.put(option[0], option[1]));
        List<String> arguments =
                all.entrySet().stream().map(option -> "--" + option).toList();
        return new TestDaemon(socket, DaemonOptions.parse(arguments));
    }

    public TestDaemon start() throws IOException {
        daemon = Daemon.start(options);
        return this;
    }

    public Path socket() {
        return socket;
    }

    /** An application's settings. A loaded machine must not pass for a stall. */
    public SporfSettings.Builder client() {
        return SporfSettings.builder()
                .isolation(KeyIsolation.PROCESS)
                .daemonSocket(socket)
                .daemonUser(USER)
                .daemonTimeout(Duration.ofMinutes(1))
                .linger(Duration.ZERO);
    }

    @Override
    public void close() {
        if (daemon != null) {
            daemon.close();
            daemon = null;
        }
    }
}
