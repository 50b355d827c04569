package dev.sporf.internal.paper.stock;

import java.time.Duration;

/**
 * A time on both clocks. Verifiers go by attested time, which can step either way, and proofs are forgotten by the
 * monotonic clock. So a moment has come once either clock says so.
 */
record Moment(long unixMillis, long nanoTime) {
    Moment plus(Duration duration) {
        return new Moment(unixMillis + duration.toMillis(), nanoTime + duration.toNanos());
    }

    boolean hasComeAt(Moment now) {
        return now.unixMillis >= unixMillis || now.nanoTime - nanoTime >= 0;
    }
}
