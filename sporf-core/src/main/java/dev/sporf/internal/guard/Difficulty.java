package dev.sporf.internal.guard;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Doubles after each second in which strangers found the price too low, and halves after each other second. */
final class Difficulty {
    private static final long STEP = TimeUnit.SECONDS.toNanos(1);

    private final int least;
    private final int most;
    private final LongSupplier nanoTime;
    private int bits;
    private long stepBegan;
    private boolean tooLow;

    Difficulty(int least, int most, LongSupplier nanoTime) {
        this.least = least;
        this.most = most;
        this.nanoTime = nanoTime;
        this.bits = least;
        this.stepBegan = nanoTime.getAsLong();
    }

    synchronized int bits() {
        advance();
        return bits;
    }

    synchronized void noteTooLow() {
        advance();
        tooLow = true;
    }

    private void advance() {
        long steps = (nanoTime.getAsLong() - stepBegan) / STEP;
        if (steps > 0) {
            int afterFirst = tooLow ? Math.min(most, bits + 1) : bits - 1;
            bits = (int) Math.max(least, afterFirst - (steps - 1));
            stepBegan += steps * STEP;
            tooLow = false;
        }
    }
}
