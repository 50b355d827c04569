package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Redis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The Redis adapter on Boot 4's Spring Data. {@code RedisTest} has the rest, on Boot 3. */
@EnabledIfSystemProperty(named = "sporf.test.redis", matches = "true", disabledReason = "It needs a build of its own")
class RedisIT {
    private static final Stack BOOT_4 = new Stack(4, "jetty", 17);

    @Test
    void aNodeAnswersForOneThatHasExited(@TempDir Path directory) throws Exception {
        try (Redis redis = Redis.start(directory)) {
            Path jar = BOOT_4.jarWithRedis();
            String[] properties = {"sporf.store=redis", redis.property()};
            CompletableFuture<List<String>> signed = CompletableFuture.supplyAsync(() -> signAndExit(jar, properties));
            try (ConsumerApp other = ConsumerApp.start(BOOT_4, jar, properties)) {
                for (String resource : signed.get()) {
                    assertThat(other.raw(other.request(resource)).statusCode())
                            .as(resource)
                            .isEqualTo(200);
                }
            }
        }
    }

    /** Returns the resources that a client would ask for. */
    private static List<String> signAndExit(Path jar, String[] properties) {
        try (ConsumerApp signer = ConsumerApp.start(BOOT_4, jar, properties)) {
            String seal = signer.raw(signer.request("/ops/hello"))
                    .headers()
                    .firstValue("X-Attest-URL")
                    .orElseThrow();
            String run = seal.replaceFirst(".*/(\\w+)\\?.*", "$1");
            return List.of(
                    seal, "/sporf/v1/keys/" + run + ".0", "/sporf/v1/measurements/" + run + "/application?from=0&to=2");
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
