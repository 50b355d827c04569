package dev.sporf.samples.im;

import dev.sporf.KeyIsolation;
import dev.sporf.Sporf;
import dev.sporf.SporfSettings;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;

/** Says what its user can reach. It needs nothing but the daemon's jar and the servlet API. */
final class Probe {
    private interface Attempt {
        void run() throws IOException;
    }

    private Probe() {}

    /** Takes the TPM's socket, a file of its state, the daemon's memory, the daemon's socket and the daemon's user. */
    public static void main(String[] arguments) {
        report(
                "tpm",
                () -> SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))
                        .close());
        report("state", () -> FileChannel.open(Path.of(arguments[1])).close());
        report("memory", () -> FileChannel.open(Path.of(arguments[2])).close());
        report("daemon", () -> {
            SporfSettings settings = SporfSettings.builder()
                    .isolation(KeyIsolation.PROCESS)
                    .daemonSocket(Path.of(arguments[3]))
                    .daemonUser(arguments[4])
                    .daemonTimeout(Duration.ofMinutes(1))
                    .build();
            try (Sporf sporf = Sporf.create(settings)) {
                sporf.start();
                if (!sporf.status().isSigning()) {
                    throw new IOException(sporf.status().whyNotSigning().orElse(""));
                }
            }
        });
    }

    private static void report(String what, Attempt attempt) {
        try {
            attempt.run();
            System.out.println(what + ": open");
        } catch (IOException e) {
            System.out.println(what + ": " + e);
        }
    }
}
