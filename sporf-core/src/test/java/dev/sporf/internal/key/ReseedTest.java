package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class ReseedTest {
    @Test
    void aMarkShowsEachLaterReseedAndNoEarlierOne(@TempDir Path directory) throws Exception {
        Engines.requireNative();
        Path sources = TestData.root().resolve("sporf-core/src");
        Programs.Result built = Programs.run(
                directory,
                List.of(
                        Programs.require("cc", "gcc").toString(),
                        "-std=c11",
                        "-I" + sources.resolve("main/c"),
                        sources.resolve("main/c/reseed.c").toString(),
                        sources.resolve("test/c/reseed_check.c").toString(),
                        "-ldl"));
        assertThat(built.exit()).as(built.err()).isZero();

        Programs.Result ran =
                Programs.run(directory, List.of(directory.resolve("a.out").toString()));
        assertThat(ran.exit()).as(ran.err()).isZero();
    }

    /** Waits for the reseed that Linux makes every minute, and needs version 6.11. */
    @Test
    @EnabledIfSystemProperty(named = "sporf.test.reseed", matches = "true")
    void theKernelsOwnReseedVoidsANativePool() {
        Engines.requireNative();
        try (Engine engine = new NativeEngine(true);
                Engine.Secret secret = engine.newSecret();
                SharedPool before = new SharedPool(secret, 1)) {
            await().atMost(Duration.ofSeconds(90)).until(before::isVoid);
            try (SharedPool after = new SharedPool(secret, 1)) {
                assertThat(after.isVoid()).isFalse();
            }
        }
    }
}
