package dev.sporf.internal.paper.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.TestKeys;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PrimeSearchTest {
    private static final SchemeName SCHEME = SchemeName.parse("ghr-dl-1024").orElseThrow();

    @Test
    void aLongSearchIsReportedUntilItEnds() {
        CompletableFuture<String> report = new CompletableFuture<>();

        try (LongTermKey key = PrimeSearch.await(
                SCHEME,
                () -> report.thenApply(line -> TestKeys.generate(SCHEME)).join(),
                Duration.ofMillis(1),
                line -> {
                    if (line.contains("still")) {
                        report.complete(line);
                    }
                })) {
            assertThat(key.name()).isEqualTo(SCHEME);
        }
        assertThat(report.join()).contains("safe primes of ghr-dl-1024, after");
    }

    @Test
    void anInterruptEndsTheWait() {
        CompletableFuture<LongTermKey> never = new CompletableFuture<>();
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> PrimeSearch.await(SCHEME, never::join, Duration.ofHours(1), line -> {}))
                .hasMessageContaining("Interrupted");
        assertThat(Thread.interrupted()).isTrue();
        never.cancel(false);
    }
}
