package dev.sporf.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A redis-server on loopback that saves nothing. Skips the test where it is not installed. */
public final class Redis implements AutoCloseable {
    private final Path directory;
    private final int port = Programs.freePort();
    private Service service;

    private Redis(Path directory) throws IOException {
        this.directory = directory;
    }

    public static Redis start(Path directory) throws IOException {
        Redis redis = new Redis(directory);
        redis.restart();
        return redis;
    }

    /** The Boot property that leads here. */
    public String property() {
        return "spring.data.redis.url=redis://127.0.0.1:" + port;
    }

    /** Comes back empty, at the same address. */
    public void restart() throws IOException {
        stop();
        String program = Programs.require("redis-server", "redis-server").toString();
        service = Service.start(directory, List.of(program, "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
        service.awaitOutput("(Ready to accept connections)");
    }

    /** Runs a command, and returns its reply's lines. */
    public List<String> command(String... words) throws IOException, InterruptedException {
        String program = Programs.require("redis-cli", "redis-tools").toString();
        List<String> command = new ArrayList<>(List.of(program, "-e", "-h", "127.0.0.1", "-p", "" + port));
        command.addAll(List.of(words));
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out().lines().filter(line -> !line.isEmpty()).toList();
    }

    public void stop() {
        if (service != null) {
            service.close();
        }
    }

    @Override
    public void close() {
        stop();
    }
}
