package dev.sporf.benchmarks.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The daemon's jar, on the software root. It runs as this user, which changes nothing that is measured. */
record DaemonProcess(Process process, Path socket) implements AutoCloseable {
    static final String USER = System.getProperty("user.name");

    /** {@code -Ddaemon.options} adds JVM options. */
    static DaemonProcess start() throws IOException, InterruptedException {
        Path socket = Path.of("benchmarks/target/daemon.sock");
        Files.deleteIfExists(socket);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC")); // As in its unit.
        Pattern.compile(" +")
                .splitAsStream(System.getProperty("daemon.options", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-jar", "sporf-core/target/sporf-daemon.jar", "--sporf.keys.isolation=memory"));
        command.addAll(List.of("--sporf.daemon.socket=" + socket, "--sporf.daemon.clients=" + USER));
        command.addAll(List.of("--sporf.state-dir=benchmarks/target/state", "--sporf.proofs.linger=0"));
        DaemonProcess daemon =
                new DaemonProcess(new ProcessBuilder(command).inheritIO().start(), socket);
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
        daemon.awaitListening();
        return daemon;
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
    }

    private void awaitListening() throws IOException, InterruptedException {
        for (int attempt = 0; attempt < 600 && process.isAlive(); attempt++) {
            if (Files.exists(socket)) {
                return;
            }
            Thread.sleep(100);
        }
        throw new IOException("The daemon did not start");
    }
}
