package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Redis;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that are behind the application's login reach nobody else through a cache or a store. */
@Tag("slow")
class GuardedLogsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"public, 'max-age=31536000, immutable'", "application, 'private, max-age=31536000, immutable'"})
    void onlyPublicLogsAreForSharedCaches(String access, String caching) throws Exception {
        try (RunningApp app = RunningApp.start(directory, "sporf.proofs.access=" + access)) {
            assertThat(app.get(logOf(app)).headers().allValues("Cache-Control")).containsExactly(caching);
        }
    }

    @Test
    void onlyTheApplicationsOwnNodesServeThemFromRedis() throws Exception {
        try (Redis redis = Redis.start(directory);
                RunningApp bank = node(redis, "bank", "application");
                RunningApp sibling = node(redis, "bank", "application");
                RunningApp unguarded = node(redis, "bank", "public");
                RunningApp shop = node(redis, "shop", "application")) {
            String log = logOf(bank);
            HttpResponse<String> shared = await().until(() -> sibling.get(log), answer -> answer.statusCode() == 200);
            assertThat(shared.headers().allValues("Cache-Control")).containsExactly("private, max-age=10");

            assertThat(unguarded.get(log).statusCode()).isIn(404, 503);
            assertThat(shop.get(log).statusCode()).isIn(404, 503);
            await().until(() -> bank.get(logOf(unguarded)).statusCode() == 200);
        }
    }

    private RunningApp node(Redis redis, String name, String access) {
        return RunningApp.start(
                directory,
                "spring.autoconfigure.exclude=",
                "spring.data.redis.repositories.enabled=false",
                redis.property(),
                "sporf.store=redis",
                "spring.application.name=" + name,
                "sporf.proofs.access=" + access);
    }

    private static String logOf(RunningApp app) throws Exception {
        return "/sporf/v1/measurements/" + app.identity().epoch().attestation().run() + "/application?from=0&to=1";
    }
}
