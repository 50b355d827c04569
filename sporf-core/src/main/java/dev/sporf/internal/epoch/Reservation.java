package dev.sporf.internal.epoch;

/** The one-time key that is kept for a request while its handler runs. Safe for any number of threads. */
public interface Reservation {
    /** Holds no key. The default scheme needs none, and the others then take one when they sign. */
    Reservation NONE = () -> {};

    /** Gives the key back, unless it has been used. */
    void cancel();
}
