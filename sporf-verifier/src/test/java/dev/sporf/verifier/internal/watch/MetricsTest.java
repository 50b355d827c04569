package dev.sporf.verifier.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final String URL = "https://shop.example/api";

    @TempDir
    Path directory;

    @Test
    void aServersWordsStayInsideTheirLabel() {
        assertThat(text().lines())
                .contains(
                        "sporf_watch_info{url=\"" + URL + "\",verdict=\"sealed\",reason=\"\","
                                + "machine=\"a\\\\\\\"} 0\\nsporf_watch_sealed 1\",release=\"1.5\"} 1",
                        "sporf_watch_seal_seconds{url=\"" + URL + "\"} 0.25",
                        "sporf_watch_checks_total{url=\"" + URL + "\",verdict=\"rejected\"} 0",
                        "sporf_watch_policy_remaining_seconds -60.0");
    }

    @Test
    void promtoolAcceptsTheMetrics() throws Exception {
        Files.writeString(directory.resolve("metrics"), text());

        Programs.Result result =
                Programs.run(directory, List.of("sh", "-c", "\"$0\" check metrics <metrics", promtool()));

        assertThat(result.exit()).as("%s", result).isZero();
    }

    @Test
    void theShippedAlertsFireOnMetricsThatExist() throws Exception {
        Path cases = TestData.root().resolve("sporf-verifier/src/test/resources/sporf-alerts.test.yml");
        String rules = Files.readString(TestData.root().resolve("docs/deploy/sporf-alerts.yml"));

        Programs.Result result = Programs.run(directory, List.of(promtool(), "test", "rules", cases.toString()));

        assertThat(result.exit()).as("%s", result).isZero();
        assertThat(Pattern.compile("sporf_\\w+").matcher(rules).results().map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(text()).contains("# TYPE " + name + " "));
    }

    private static String promtool() {
        return Programs.require("promtool", "prometheus").toString();
    }

    private static String text() {
        Metrics metrics = new Metrics(List.of(URL));
        Check.Answerer answerer = new Check.Answerer("a\\\"} 0\nsporf_watch_sealed 1", Optional.of("1.5"), 200);
        metrics.record(new Check(
                URL,
                Instant.EPOCH,
                Duration.ofMillis(250),
                Verdict.Outcome.SEALED,
                Optional.empty(),
                "sealed",
                Optional.of(answerer)));
        metrics.policyExpires(Instant.EPOCH);
        return metrics.toText(Instant.EPOCH.plusSeconds(60));
    }
}
