package dev.sporf.internal.epoch;

import java.time.Duration;

/** When to quote, and how long keys and proofs last. */
public record Timing(Duration minInterval, Duration refresh, Duration keyLifetime, Duration retention) {}
