package dev.sporf.spring.autoconfigure;

import dev.sporf.PuzzleStatus;
import dev.sporf.Sporf;
import dev.sporf.SporfStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** Meters that read Sporf's status when they are published, and so cost a request nothing. */
final class SporfMeters implements MeterBinder {
    private final Sporf sporf;

    SporfMeters(Sporf sporf) {
        this.sporf = sporf;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        gauge(registry, "sporf.signing", "1 while Sporf can sign, else 0", status -> status.isSigning() ? 1 : 0);
        counter(registry, "sporf.responses.signed", "Responses that were signed", SporfStatus::signedResponses);
        counter(
                registry,
                "sporf.requests.refused",
                "Requests to signed routes that came while Sporf could not sign",
                SporfStatus::refusedRequests);
        counter(registry, "sporf.epochs", "Epochs that were quoted", SporfStatus::epochs);
        TimeGauge.builder("sporf.epoch.age", sporf, TimeUnit.MILLISECONDS, reading(SporfMeters::epochAgeMillis))
                .description("The age of the newest epoch's attested time")
                .register(registry);
        gauge(registry, "sporf.pool.available", "One-time keys that are ready", SporfStatus::poolAvailable);
        gauge(registry, "sporf.pool.capacity", "One-time keys that the pool can hold", SporfStatus::poolCapacity);
        counter(registry, "sporf.pool.misses", "Signatures that found the pool empty", SporfStatus::keysMadeInLine);
        gauge(registry, "sporf.proofs.retained", "Leaves whose proofs are kept", SporfStatus::retainedLeaves);
        gauge(registry, "sporf.proofs.waiting", "Requests that wait for a seal", SporfStatus::waitingForSeal);
        TimeGauge.builder("sporf.policy.remaining", sporf, TimeUnit.SECONDS, reading(SporfMeters::policySecondsLeft))
                .description("The time until the signed policy that is served expires; negative once it has")
                .register(registry);
        bindPuzzles(registry);
    }

    private void bindPuzzles(MeterRegistry registry) {
        gauge(registry, "sporf.puzzles.bits", "The hardest puzzle now set, or 0", puzzles(PuzzleStatus::bits));
        counter(registry, "sporf.puzzles.issued", "Puzzles that were set", puzzles(PuzzleStatus::issued));
        counter(registry, "sporf.puzzles.solved", "Strangers' right solutions", puzzles(PuzzleStatus::solved));
        counter(registry, "sporf.puzzles.signed", "Known clients' right solutions", puzzles(PuzzleStatus::signed));
        counter(
                registry,
                "sporf.puzzles.rejected",
                "Wrong, expired or used solutions",
                puzzles(PuzzleStatus::rejected));
        counter(
                registry,
                "sporf.puzzles.crowded",
                "Strangers who paid and found no room",
                puzzles(PuzzleStatus::turnedAway));
        gauge(registry, "sporf.puzzles.remembered", "Spent solutions in memory", puzzles(PuzzleStatus::remembered));
    }

    private static ToDoubleFunction<SporfStatus> puzzles(ToDoubleFunction<PuzzleStatus> value) {
        return status -> value.applyAsDouble(status.puzzles());
    }

    private void gauge(MeterRegistry registry, String name, String description, ToDoubleFunction<SporfStatus> value) {
        Gauge.builder(name, sporf, reading(value)).description(description).register(registry);
    }

    private void counter(MeterRegistry registry, String name, String description, ToDoubleFunction<SporfStatus> value) {
        FunctionCounter.builder(name, sporf, reading(value, 0))
                .description(description)
                .register(registry);
    }

    /** Without a signer a gauge has no value, so that no alert takes that for an outage. */
    private static ToDoubleFunction<Sporf> reading(ToDoubleFunction<SporfStatus> value) {
        return reading(value, Double.NaN);
    }

    // A registry holds the instance weakly, so the function must not hold it at all.
    private static ToDoubleFunction<Sporf> reading(ToDoubleFunction<SporfStatus> value, double withoutSigner) {
        return instance -> instance.isStandingBy() ? withoutSigner : value.applyAsDouble(instance.status());
    }

    private static double policySecondsLeft(SporfStatus status) {
        return status.policyExpiry()
                .map(expiry -> (double) Duration.between(Instant.now(), expiry).toSeconds())
                .orElse(Double.NaN);
    }

    private static double epochAgeMillis(SporfStatus status) {
        return status.epochAge().map(age -> (double) age.toMillis()).orElse(Double.NaN);
    }
}
