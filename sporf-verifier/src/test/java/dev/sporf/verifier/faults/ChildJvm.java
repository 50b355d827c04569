package dev.sporf.verifier.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SporfSettings;
import dev.sporf.internal.machine.root.PatientRoot;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process that can be killed or paused: a whole server, or the least that makes a quote. */
final class ChildJvm implements AutoCloseable {
    static final Duration KEY_LIFETIME = Duration.ofSeconds(1);

    enum Job {
        /** Reports its URL. */
        SERVE,
        /** The same, with keys that last for {@link #KEY_LIFETIME}. It soon stops signing when a quote is held. */
        SERVE_WITH_BRIEF_KEYS,
        /** Reports the hash of its attestation key. */
        QUOTE
    }

    private final ProcessHandle process;
    private final String report;

    ChildJvm(Job job, Path directory, String device) throws IOException {
        Service service = Service.start(
                directory,
                List.of(
                        Programs.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-cp",
                        Programs.classPath(),
                        ChildJvm.class.getName(),
                        job.name(),
                        device));
        String[] words = service.awaitOutput("process (\\d+ reports \\S+)\\n").split(" ", -1);
        process = ProcessHandle.of(Long.parseLong(words[0])).orElseThrow();
        report = words[2];
    }

    public static void main(String[] args) throws IOException {
        Path directory = Path.of("").toAbsolutePath();
        Job job = Job.valueOf(args[0]);
        if (job != Job.QUOTE) {
            SporfSettings.Builder settings = TestServer.settings(directory).tpmDevice(args[1]);
            if (job == Job.SERVE_WITH_BRIEF_KEYS) {
                settings.keyLifetime(KEY_LIFETIME);
            }
            announce(Trial.serve(directory, settings).url(""));
        } else {
            Quoter quoter =
                    PatientRoot.open(args[1], directory.resolve("state")).quoter(Role.WEB);
            announce(Sha256.of(quoter.attestationKey().toArray()));
            quoter.quote(Hash.ZERO);
        }
        System.in.readAllBytes(); // It ends with the tests' process at the latest.
        Runtime.getRuntime().halt(0);
    }

    String report() {
        return report;
    }

    void signal(String name) throws IOException, InterruptedException {
        List<String> kill = List.of("sh", "-c", "kill -" + name + " " + process.pid());
        assertThat(Programs.run(Path.of("."), kill).exit()).isZero();
    }

    void kill() {
        process.destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private static void announce(Object report) {
        System.out.println("process " + ProcessHandle.current().pid() + " reports " + report);
    }
}
