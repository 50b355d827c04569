package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A staged server that has both logs, and is enrolled. */
abstract class PolicyFixture {
    static final String INSTALLED = "/opt/shop.jar";
    static final Hash A = hash("a");
    static final Hash B = hash("b");

    StagedServer server;
    PolicyTool policy;
    Path directory;

    static Hash hash(String content) {
        return Sha256.of(content.getBytes(UTF_8));
    }

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        directory = temporary;
        policy = new PolicyTool(directory);
        server = new StagedServer();
        server.web.ima.add(LogEntry.of("/bin/java", A));
        enroll(server, policy.file);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    static void enroll(StagedServer staged, Path file) {
        Run.of("enroll", staged.url(), "--policy", file, "--first-use").exits(0);
    }

    Path write(String name, String content) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), content);
    }

    String timeBaseline() {
        return policy.read().machines().get(1).baseline();
    }

    Run diff() {
        return policy.run("diff", server.url());
    }

    void deploy(Path jar) throws IOException {
        server.web.ima.add(LogEntry.of(INSTALLED, Sha256.of(Files.readAllBytes(jar))));
        server.web.application.clear();
        server.web.application.addAll(ClassPathElement.measure(jar).entries());
    }
}
