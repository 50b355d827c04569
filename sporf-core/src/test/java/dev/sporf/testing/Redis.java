package dev.sporf.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A redis-server on loopback that saves nothing. Skips the test where it is not installed. */
public final class Redis implements AutoCloseable {
    private final Path directory;
    private final int port = Programs.freePort();
    private final List<String> options;
    private Service service;

    private Redis(Path directory, String... options) throws IOException {
        this.options = List.of(options);
        this.directory = directory;
    }

    public static Redis start(Path directory) throws IOException {
        Redis redis = new Redis(directory);
        redis.restart();
        return redis;
    }

    /** Starts one shard of a cluster, which holds these slots. */
    public static Redis startShard(Path directory, int firstSlot, int lastSlot)
            throws IOException, InterruptedException {
        Redis shard = new Redis(
                Files.createDirectories(directory),
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                "" + Programs.freePort());
        shard.restart();
        shard.command("CLUSTER", "ADDSLOTSRANGE", "" + firstSlot, "" + lastSlot);
        return shard;
    }

    public void meet(Redis shard) throws IOException, InterruptedException {
        command("CLUSTER", "MEET", "127.0.0.1", "" + shard.port, shard.options.get(shard.options.size() - 1));
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** The Boot property that leads here. */
    public String property() {
        return "spring.data.redis.url=redis://" + address();
    }

    /** Comes back empty, at the same address. */
    public void restart() throws IOException {
        stop();
        String program = Programs.require("redis-server", "redis-server").toString();
        List<String> command =
                new ArrayList<>(List.of(program, "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
        command.addAll(options);
        service = Service.start(directory, command);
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
