package dev.sporf.internal.guard;

import java.util.function.LongSupplier;

/** Something that is used up, and comes back at a steady rate. */
public final class Budget {
    private final double capacity;
    private final double perNano;
    private final LongSupplier nanoTime;
    private double used;
    private long since;

    Budget(double capacity, double perSecond, LongSupplier nanoTime) {
        this.capacity = capacity;
        this.perNano = perSecond / 1e9;
        this.nanoTime = nanoTime;
        this.since = nanoTime.getAsLong();
    }

    /** Counts what has been used. It runs up no debt, so one large request cannot shut others out for long. */
    public synchronized void charge(long amount) {
        used = Math.min(capacity, used() + (double) amount);
    }

    synchronized boolean tryCharge(long amount) {
        boolean fits = used() + (double) amount <= capacity;
        if (fits) {
            charge(amount);
        }
        return fits;
    }

    synchronized double load() {
        return used() / capacity;
    }

    private double used() {
        long now = nanoTime.getAsLong();
        used = Math.max(0, used - (double) (now - since) * perNano);
        since = now;
        return used;
    }
}
