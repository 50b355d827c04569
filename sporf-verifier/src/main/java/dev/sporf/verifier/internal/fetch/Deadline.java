package dev.sporf.verifier.internal.fetch;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A point on the monotonic clock at which waiting ends. */
public final class Deadline {
    /** No wait is longer, whatever the policy's maximum age. */
    private static final Duration LONGEST = Duration.ofHours(1);

    private final long nanoTime;

    private Deadline(long nanoTime) {
        this.nanoTime = nanoTime;
    }

    public static Deadline after(Duration wait) {
        return new Deadline(System.nanoTime() + (wait.compareTo(LONGEST) < 0 ? wait : LONGEST).toNanos());
    }

    /** This deadline, or the end of that wait if it comes first. */
    public Deadline orAfter(Duration wait) {
        Deadline other = after(wait);
        return isAfter(other) ? other : this;
    }

    public boolean isAfter(Deadline other) {
        return nanoTime - other.nanoTime > 0;
    }

    public long nanosLeft() {
        return Math.max(0, nanoTime - System.nanoTime());
    }

    /** Pauses before another try, or returns false at once if there is no time for one. */
    public boolean pause(Duration pause) throws FetchException {
        if (pause.compareTo(Duration.ofNanos(nanosLeft())) >= 0) {
            return false;
        }
        try {
            TimeUnit.NANOSECONDS.sleep(pause.toNanos());
            return true;
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        }
    }
}
