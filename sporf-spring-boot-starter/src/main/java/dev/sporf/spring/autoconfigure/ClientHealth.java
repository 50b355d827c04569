package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.CheckedExchange;
import dev.sporf.verifier.Release;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.Verifier;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's health, by its policy and its last verdict. It sends nothing to the client's server. */
final class ClientHealth implements Consumer<CheckedExchange> {
    private static final Logger log = LoggerFactory.getLogger(ClientHealth.class);

    /** A node that is taken out of service makes no more calls, so a failure must lapse by itself. */
    private static final Duration NEWS_FOR = Duration.ofSeconds(30);

    /** It holds no response, which may be large. */
    private record Last(Instant at, boolean passed, Map<String, Object> details) {}

    private final String name;
    private final Verifier verifier;
    private final boolean reportOnly;
    private final Map<String, Instant> loggedAt = new ConcurrentHashMap<>();
    private volatile @Nullable Last last;

    ClientHealth(String name, Verifier verifier, boolean reportOnly) {
        this.name = name;
        this.verifier = verifier;
        this.reportOnly = reportOnly;
    }

    @Override
    public void accept(CheckedExchange exchange) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("verdict", exchange.outcome().toString());
        exchange.reason().ifPresent(reason -> details.put("reason", reason.toString()));
        exchange.verified()
                .ifPresentOrElse(
                        response -> {
                            details.put("machine", response.machine());
                            response.release().map(Release::name).ifPresent(release -> details.put("release", release));
                        },
                        () -> details.put("cause", exchange.detail()));
        last = new Last(verifier.clock().instant(), exchange.verified().isPresent(), details);
        if (exchange.released() && exchange.verified().isEmpty()) {
            warn(exchange);
        }
    }

    HealthReport report() {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("reportOnly", reportOnly);
        Last known = last;
        if (known != null) {
            details.putAll(known.details());
            details.put("at", known.at().toString());
        }
        // Actuator ranks UNKNOWN below UP, so no load balancer drops the node.
        String failing = reportOnly ? "UNKNOWN" : "DOWN";
        try {
            verifier.policyInForce().sequence().ifPresent(sequence -> details.put("policySequence", sequence));
        } catch (UnavailableException e) {
            details.put("cause", String.valueOf(e.getMessage()));
            return new HealthReport(failing, details);
        }
        if (known == null || known.passed()) {
            return new HealthReport(known == null ? "UNKNOWN" : "UP", details);
        }
        return new HealthReport(isNews(known.at()) ? failing : "UNKNOWN", details);
    }

    /** No caller sees this failure, so the log does: each reason at intervals. */
    private void warn(CheckedExchange exchange) {
        String kind = exchange.outcome() + " " + exchange.reason();
        Instant earlier = loggedAt.get(kind);
        if (earlier == null || !isNews(earlier)) {
            loggedAt.put(kind, verifier.clock().instant());
            log.warn("The client {} is report-only, and released an answer that is {}", name, exchange.detail());
        }
    }

    private boolean isNews(Instant time) {
        return verifier.clock().instant().isBefore(time.plus(NEWS_FOR));
    }
}
