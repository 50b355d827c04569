package dev.sporf.verifier.internal.watch;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The last check of each URL, and its counts, in Prometheus's text format. Safe for any number of threads. */
final class Metrics {
    static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final List<Verdict.Outcome> ENDS =
            List.of(Verdict.Outcome.SEALED, Verdict.Outcome.REJECTED, Verdict.Outcome.UNAVAILABLE);

    private final Map<String, Check> last = new LinkedHashMap<>();
    private final Map<String, Map<Verdict.Outcome, Long>> counts = new LinkedHashMap<>();
    private Optional<Instant> policyExpires = Optional.empty();

    /** Counters start at 0, or the first rejection would be no increase. */
    Metrics(List<String> urls) {
        urls.forEach(url -> counts.put(url, new EnumMap<>(Verdict.Outcome.class)));
    }

    /** Returns the check that this one replaces. */
    synchronized Optional<Check> record(Check check) {
        counts.computeIfAbsent(check.url(), url -> new EnumMap<>(Verdict.Outcome.class))
                .merge(check.outcome(), 1L, Long::sum);
        return Optional.ofNullable(last.put(check.url(), check));
    }

    synchronized void policyExpires(Instant time) {
        policyExpires = Optional.of(time);
    }

    synchronized String toText(Instant now) {
        StringBuilder text = new StringBuilder();
        gauge(
                text,
                "sealed",
                "1 if the last response was sealed, else 0.",
                check -> Optional.of(check.isSealed() ? 1 : 0));
        family(text, "info", "gauge", "The last verdict, and who answered.");
        last.forEach((url, check) -> sample(
                text,
                "info",
                1,
                label("url", url),
                label("verdict", check.outcome().toString()),
                label("reason", check.reason().map(Reason::toString).orElse("")),
                label("machine", check.machine().orElse("")),
                label("release", check.release().orElse(""))));
        gauge(
                text,
                "status",
                "The last verified HTTP status.",
                check -> check.answerer().map(Check.Answerer::status));
        gauge(
                text,
                "seal_seconds",
                "From the last request to its seal.",
                check -> Optional.of(seconds(check.took())).filter(any -> check.isSealed()));
        family(text, "checks_total", "counter", "Checks, by their verdict.");
        counts.forEach((url, ofUrl) -> ENDS.forEach(end -> sample(
                text,
                "checks_total",
                ofUrl.getOrDefault(end, 0L),
                label("url", url),
                label("verdict", end.toString()))));
        policyExpires.ifPresent(time -> {
            family(text, "policy_remaining_seconds", "gauge", "Until the signed policy expires; negative once it has.");
            sample(text, "policy_remaining_seconds", seconds(Duration.between(now, time)));
        });
        return text.toString();
    }

    private void gauge(
            StringBuilder text, String name, String help, Function<Check, Optional<? extends Number>> value) {
        family(text, name, "gauge", help);
        last.forEach((url, check) ->
                value.apply(check).ifPresent(number -> sample(text, name, number, label("url", url))));
    }

    private static void family(StringBuilder text, String name, String type, String help) {
        text.append("# HELP sporf_watch_%1$s %2$s\n# TYPE sporf_watch_%1$s %3$s\n".formatted(name, help, type));
    }

    private static void sample(StringBuilder text, String name, Number value, String... labels) {
        String braces = labels.length == 0 ? "" : "{" + String.join(",", labels) + "}";
        text.append("sporf_watch_" + name + braces + " " + value + "\n");
    }

    private static String label(String name, String value) {
        return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }

    private static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }
}
