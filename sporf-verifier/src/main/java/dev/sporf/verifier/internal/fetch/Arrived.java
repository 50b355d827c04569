package dev.sporf.verifier.internal.fetch;

import java.time.Instant;

/** A proof, and when it came. */
public record Arrived<T>(T proof, Instant arrival) {}
