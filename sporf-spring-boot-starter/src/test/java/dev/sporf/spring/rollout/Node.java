package dev.sporf.spring.rollout;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Redis;
import dev.sporf.testing.Service;
import dev.sporf.testing.TestKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A host that never reboots: an swtpm, a list such as the kernel's, and the shop in a process of its own. */
final class Node implements AutoCloseable {
    /** What the list calls the jar. */
    static final String INSTALLED = "/opt/shop.jar";

    final int port = Programs.freePort();

    private final String name;
    private final Path home;
    private final Redis redis;
    private final TestKernel kernel;
    private final Set<Path> listed = new HashSet<>();
    private Service service;

    Node(Path directory, String name, Redis redis) throws IOException {
        this.name = name;
        this.home = Files.createDirectory(directory.resolve(name));
        this.redis = redis;
        this.kernel = TestKernel.boot(home);
        kernel.measure(List.of(TestKernel.entry("/usr/lib/jvm/java-17/bin/java")));
        Files.createDirectory(home.resolve("published"));
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Stops what runs with SIGTERM, and starts this jar. */
    void deploy(Path jar) throws IOException {
        stop();
        if (listed.add(jar)) { // IMA lists no file twice.
            kernel.measure(List.of(LogEntry.of(INSTALLED, Sha256.of(Files.readAllBytes(jar)))));
        }
        service = Service.start(
                home,
                List.of(
                        Programs.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx192m",
                        "-Dnode=" + name,
                        "-jar",
                        jar.toString(),
                        "--spring.main.banner-mode=off",
                        "--server.address=127.0.0.1",
                        "--server.port=" + port,
                        "--spring.data.redis.repositories.enabled=false",
                        "--" + redis.property(),
                        "--sporf.store=redis",
                        "--sporf.state-dir=state",
                        "--sporf.tpm.device=" + kernel.device(),
                        "--sporf.ima.log=" + kernel.list(),
                        "--sporf.keys.pool-size=64",
                        "--sporf.verifier-paths=/**",
                        "--sporf.static.enabled=true",
                        "--sporf.policy.file=published/signed.json"));
    }

    void awaitStart() throws IOException {
        service.awaitOutput("(Started Shop)");
    }

    void serve(byte[] signedPolicy) throws IOException {
        AtomicFile.write(home.resolve("published/signed.json"), signedPolicy);
    }

    /** Returns once the node shows it. */
    void install(Path certificate) throws IOException {
        AtomicFile.write(home.resolve("state/certificate.json"), Files.readAllBytes(certificate));
        service.awaitOutput("(Serving the certificate)");
    }

    private void stop() {
        if (service != null) {
            service.close();
        }
    }

    @Override
    public void close() {
        stop();
        kernel.close();
    }
}
