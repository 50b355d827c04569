package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.testing.Redis;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sporf.store=redis}, on a real cluster of three shards. */
@Tag("slow")
class RedisClusterTest {
    /** Less than the 30 seconds after which a log's blocks are read back anyway. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    @Test
    void whatOneShardLosesIsWrittenAgain(@TempDir Path directory) throws Exception {
        try (Redis first = Redis.startShard(directory.resolve("1"), 0, 5460);
                Redis second = Redis.startShard(directory.resolve("2"), 5461, 10922);
                Redis third = Redis.startShard(directory.resolve("3"), 10923, 16383)) {
            List<Redis> shards = List.of(first, second, third);
            first.meet(second);
            first.meet(third);
            second.meet(third);
            for (Redis shard : shards) {
                await().atMost(PATIENCE)
                        .until(() -> shard.command("CLUSTER", "INFO").contains("cluster_state:ok"));
            }
            try (RunningApp node = RunningApp.start(
                    directory,
                    "spring.autoconfigure.exclude=",
                    "spring.data.redis.repositories.enabled=false",
                    "spring.data.redis.cluster.nodes=" + first.address(),
                    "sporf.store=redis")) {
                Epoch epoch = node.identity().epoch();
                String web = "sporf:1:{" + epoch.attestation().run() + "}:";
                String time = "sporf:1:{" + epoch.time().attestation().run() + "}:";
                String[] expected = {web + "head", web + "application:0", time + "application:0"};
                await().atMost(PATIENCE)
                        .untilAsserted(() -> assertThat(keys(shards)).contains(expected));

                // One run at a time, since the two may share a shard.
                for (String run : List.of(web, time)) {
                    awaitConfirmation(node);
                    for (Redis shard : shards) {
                        shard.command(
                                "EVAL",
                                "for _, key in ipairs(redis.call('KEYS', ARGV[1])) do redis.call('DEL', key) end",
                                "0",
                                run + "*");
                    }
                    await().atMost(PATIENCE)
                            .untilAsserted(() -> assertThat(keys(shards)).contains(expected));
                }
                for (Redis shard : shards) {
                    shard.command("FLUSHALL");
                    await().atMost(PATIENCE)
                            .untilAsserted(() -> assertThat(keys(shards)).contains(expected));
                }
                assertThat(node.status().storeTrouble()).isEmpty();
            }
        }
    }

    /** A block that no later round has read back yet would be written again without any marker. */
    private static void awaitConfirmation(RunningApp node) throws Exception {
        for (int round = 0; round < 4; round++) {
            assertThat(node.get(node.sign()).statusCode()).isEqualTo(200);
        }
    }

    private static List<String> keys(List<Redis> shards) throws Exception {
        List<String> keys = new ArrayList<>();
        for (Redis shard : shards) {
            keys.addAll(shard.command("KEYS", "*"));
        }
        return keys;
    }
}
