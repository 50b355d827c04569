package dev.sporf.spring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Redis;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestKernel;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Policy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Three nodes, each on its own swtpm, that share a Redis and a time server behind nginx round-robin. */
final class ThreeNodes implements AutoCloseable {
    static final int SIZE = 3;

    // As in docs/scaling.md.
    private static final String BALANCER = """
            upstream nodes {
                server 127.0.0.1:%d max_fails=0;
                server 127.0.0.1:%d max_fails=0;
                server 127.0.0.1:%d max_fails=0;
            }
            server {
                listen 127.0.0.1:%d;
                location / {
                    proxy_pass http://nodes;
                    proxy_http_version 1.1;
                    proxy_set_header Host $http_host;
                    proxy_next_upstream error timeout http_503;
                }
            }
            """;

    @RestController
    static class Events {
        @SporfSigned
        @GetMapping("/events")
        SseEmitter events() throws IOException {
            SseEmitter emitter = new SseEmitter(0L);
            emitter.send("first");
            emitter.complete();
            return emitter;
        }
    }

    private record Host(TestKernel kernel, int port) {}

    private final Path directory;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final List<Host> hosts = new ArrayList<>();
    private final RunningApp[] nodes = new RunningApp[SIZE];
    private Redis redis;
    private TimeServer time;
    private int port;

    ThreeNodes(Path directory) {
        this.directory = directory;
    }

    void start() throws IOException {
        redis = open(Redis.start(directory));
        time = open(TimeServer.start(0, null, directory.resolve("time")));
        for (int i = 0; i < SIZE; i++) {
            TestKernel kernel = open(TestKernel.boot(Files.createDirectories(directory.resolve("host-" + i))));
            kernel.measure(List.of(TestKernel.entry("/usr/bin/java")));
            hosts.add(new Host(kernel, Programs.freePort()));
            start(i);
        }
        port = Programs.freePort();
        open(Nginx.start(directory, BALANCER.formatted(hosts.get(0).port, hosts.get(1).port, hosts.get(2).port, port)));
    }

    void start(int index) {
        Host host = hosts.get(index);
        nodes[index] = RunningApp.start(
                directory,
                Events.class,
                "spring.autoconfigure.exclude=",
                "spring.data.redis.repositories.enabled=false",
                "server.port=" + host.port(),
                "server.shutdown=graceful",
                redis.property(),
                "sporf.store=redis",
                "sporf.static.enabled=true",
                "sporf.time.url=" + time.url(),
                "sporf.tpm.device=" + host.kernel().device(),
                "sporf.boot.log=" + TestBoot.PLAIN.writeTo(directory),
                "sporf.ima.log=" + host.kernel().list());
    }

    RunningApp node(int index) {
        return nodes[index];
    }

    Redis redis() {
        return redis;
    }

    /** Through nginx. */
    URI url(String target) {
        return URI.create("http://127.0.0.1:" + port + target);
    }

    /** The first node's policy, with the others under its baseline. */
    Policy policy() throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        JsonNode policy =
                mapper.readTree(Policy.trustOnFirstUse(nodes[0].url("")).toJson());
        ArrayNode machines = (ArrayNode) policy.get("machines");
        ObjectNode first = (ObjectNode) machines.get(0);
        first.remove("origins");
        for (int i = 1; i < SIZE; i++) {
            JsonNode identity =
                    mapper.readTree(nodes[i].get("/sporf/v1/identity").body());
            machines.add(
                    first.deepCopy().put("name", "node-" + i).set("attestationKey", identity.get("attestationKey")));
        }
        return Policy.parse(policy.toString());
    }

    private <T extends AutoCloseable> T open(T part) {
        opened.push(part);
        return part;
    }

    @Override
    public void close() throws IOException {
        for (RunningApp node : nodes) {
            if (node != null) {
                node.close();
            }
        }
        for (AutoCloseable part : opened) {
            try {
                part.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
    }
}
