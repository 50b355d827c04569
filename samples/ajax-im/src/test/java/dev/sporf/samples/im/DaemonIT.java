package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.TestData;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The daemon's jar and an swtpm under one user, and the messenger's jar under another. Only root can arrange that. */
class DaemonIT {
    private static final String DAEMON = "54401";
    private static final String APPLICATION = "54402";
    private static final String STRANGER = "54403";

    @TempDir
    Path directory;

    @Test
    void responsesSealWhileTheApplicationsUserReachesNoSecret() throws Exception {
        Assumptions.assumeTrue("root".equals(System.getProperty("user.name")), "Only root can become other users");
        install();
        try (Service tpm = startTpm();
                Service daemon = Service.start(directory, daemonCommand());
                Service sample = startSample(daemon)) {
            String url = "http://127.0.0.1:" + sample.awaitOutput("Tomcat started on port (\\d+)");
            assertSealed(url);

            assertThat(probe(APPLICATION, daemon))
                    .containsPattern("tpm: .*Permission denied")
                    .containsPattern("state: .*AccessDenied")
                    .containsPattern("memory: .*AccessDenied")
                    .contains("daemon: open");
            assertThat(probe(STRANGER, daemon)).contains("the user " + STRANGER + " is not among sporf.daemon.clients");
            assertThat(probe(DAEMON, daemon)).as(tpm.output()).contains("tpm: open", "state: open");

            assertThat(mappedFiles(APPLICATION, sample)).contains("libjvm.so").doesNotContain("libsporf");
            Programs.assume(daemon.output().contains("one-time keys: native"), "The native path needs gcc");
            assertThat(mappedFiles(DAEMON, daemon)).contains("libsporf");
            assertThat(daemon.output()).contains("isolation: memory");

            Programs.Result second = Programs.run(directory, daemonCommand());
            assertThat(second.exit()).isEqualTo(1);
            assertThat(second.err()).contains("Another daemon has the socket");
        }
    }

    /** With no kernel's list, nothing has seen the application, and the verdict must say so. */
    private void assertSealed(String url) throws Exception {
        Programs.Result enrolled = verifier("enroll", url, "--policy", "policy.json", "--first-use", "--identity-only");
        assertThat(enrolled.exit()).as(enrolled.err()).isZero();
        Programs.Result fetched =
                verifier("fetch", url + "/api/status", "--policy", "policy.json", "-o", "body", "--json");
        JsonValue verdict = Json.parse(fetched.out());
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        assertThat(verdict.get("root").text()).isEqualTo("first-use");
        assertThat(verdict.get("measured").text()).isEqualTo("none");
    }

    /** Copies, since the repository may lie where other users cannot read. */
    private void install() throws IOException, URISyntaxException {
        URL servletApi =
                ServletRequest.class.getProtectionDomain().getCodeSource().getLocation();
        Files.copy(Path.of(servletApi.toURI()), directory.resolve("servlet.jar"));
        Files.copy(TestData.root().resolve("sporf-core/target/sporf-daemon.jar"), directory.resolve("daemon.jar"));
        Files.copy(TestData.root().resolve("samples/ajax-im/target/ajax-im.jar"), directory.resolve("app.jar"));
        for (Class<?> type : Probe.class.getNestMembers()) {
            String name = type.getName().replace('.', '/') + ".class";
            Files.createDirectories(directory.resolve(name).getParent());
            Files.copy(
                    TestData.root()
                            .resolve("samples/ajax-im/target/test-classes")
                            .resolve(name),
                    directory.resolve(name));
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.toList()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
        makeDirectory("tpm", DAEMON, "rwx------");
        makeDirectory("run", DAEMON, "rwxr-xr-x");
        makeDirectory("app", APPLICATION, "rwx------");
    }

    private void makeDirectory(String name, String user, String permissions) throws IOException {
        Path made = Files.createDirectory(directory.resolve(name));
        Files.setAttribute(made, "unix:uid", Integer.valueOf(user));
        Files.setPosixFilePermissions(made, PosixFilePermissions.fromString(permissions));
    }

    private Service startTpm() throws IOException {
        Service tpm = Service.start(
                directory,
                as(
                        DAEMON,
                        Programs.require("swtpm", "swtpm").toString(),
                        "socket",
                        "--tpm2",
                        "--tpmstate",
                        "dir=" + path("tpm"),
                        "--server",
                        "type=unixio,path=" + path("tpm/socket"),
                        "--flags",
                        "not-need-init,startup-clear"));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(directory.resolve("tpm/socket")));
        return tpm;
    }

    private List<String> daemonCommand() {
        return java(
                DAEMON,
                "-jar",
                path("daemon.jar"),
                "--sporf.state-dir=" + path("run/state"),
                "--sporf.daemon.socket=" + path("run/daemon.sock"),
                "--sporf.daemon.clients=" + APPLICATION,
                "--sporf.tpm.device=unix:" + path("tpm/socket"),
                "--sporf.keys.pool-size=256",
                "--sporf.proofs.linger=0");
    }

    private Service startSample(Service daemon) throws IOException {
        daemon.awaitOutput("(The daemon listens)");
        return Service.start(
                directory.resolve("app"),
                java(
                        APPLICATION,
                        "-Djava.io.tmpdir=" + path("app"),
                        "-jar",
                        path("app.jar"),
                        "--server.port=0",
                        "--server.address=127.0.0.1",
                        "--sporf.keys.isolation=process",
                        "--sporf.daemon.socket=" + path("run/daemon.sock"),
                        "--sporf.daemon.user=" + DAEMON,
                        "--sporf.daemon.timeout=1m",
                        "--sporf.proofs.linger=0"));
    }

    private String probe(String user, Service daemon) throws Exception {
        List<String> command = java(
                user,
                "-cp",
                path("daemon.jar") + ":" + path("servlet.jar") + ":" + directory,
                Probe.class.getName(),
                path("tpm/socket"),
                path("tpm/tpm2-00.permall"),
                "/proc/" + daemon.pid() + "/mem",
                path("run/daemon.sock"),
                DAEMON);
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }

    private String mappedFiles(String user, Service service) throws Exception {
        return Programs.run(directory, as(user, "cat", "/proc/" + service.pid() + "/maps"))
                .out();
    }

    private Programs.Result verifier(String... arguments) throws Exception {
        return Programs.run(directory, Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", arguments));
    }

    private String path(String name) {
        return directory.resolve(name).toString();
    }

    private static List<String> java(String user, String... arguments) {
        List<String> command =
                as(user, Programs.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");
        command.addAll(List.of(arguments));
        return command;
    }

    private static List<String> as(String user, String... program) {
        List<String> command = new ArrayList<>();
        command.add(Programs.require("setpriv", "util-linux").toString());
        command.addAll(List.of("--reuid=" + user, "--regid=" + user, "--clear-groups"));
        command.addAll(List.of(program));
        return command;
    }
}
