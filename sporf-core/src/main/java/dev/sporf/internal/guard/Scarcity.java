package dev.sporf.internal.guard;

import dev.sporf.internal.guard.GuardSettings.Mode;
import dev.sporf.internal.guard.Standing.Rank;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One resource, in three shares: the first half is anyone's, then come strangers who pay, and the last share is the
 * known clients'. So a flood that does not pay gets only what the others leave.
 */
public final class Scarcity {
    private static final double FREE_SHARE = 0.5;

    private final String name;
    private final Mode mode;
    private final DoubleSupplier load;
    private final @Nullable Budget trickle;
    private final double ceiling;
    private final Difficulty difficulty;

    /**
     * @param load the share in use, from 0 to 1
     * @param trickle what passes free at any load, since a resource that is low while hardly anyone asks is not flooded
     */
    Scarcity(
            String name, GuardSettings settings, DoubleSupplier load, @Nullable Budget trickle, LongSupplier nanoTime) {
        this.name = name;
        this.mode = settings.mode();
        this.load = load;
        this.trickle = trickle;
        this.ceiling = settings.knownClients().isEmpty() ? 1 : 1 - settings.reserved() / 100.0;
        this.difficulty = new Difficulty(settings.minBits(), settings.maxBits(), nanoTime);
    }

    /** Returns null if the request may go on to the resource, which still has its own limit. */
    public @Nullable Denial judge(Standing standing, long cost) {
        if (standing instanceof Denial denial) {
            return denial;
        }
        if (mode == Mode.OFF || standing == Rank.KNOWN) {
            return null;
        }
        if (standing == Rank.PAID) {
            return judgePaid();
        }
        boolean isFree = !isPressed() || (mode == Mode.AUTO && trickle != null && trickle.tryCharge(cost));
        return isFree ? null : Denial.UNPAID;
    }

    boolean isPressed() {
        return mode == Mode.ALWAYS || (mode == Mode.AUTO && load.getAsDouble() >= FREE_SHARE);
    }

    /** Whether a stranger would be asked now. */
    public boolean isAsking() {
        return isPressed() && (mode == Mode.ALWAYS || trickle == null || trickle.load() >= FREE_SHARE);
    }

    String name() {
        return name;
    }

    int bits() {
        return difficulty.bits();
    }

    // Only those who pay move the price: a flood that does not cannot make puzzles harder for others.
    private @Nullable Denial judgePaid() {
        double now = load.getAsDouble();
        if (now >= (FREE_SHARE + ceiling) / 2) {
            difficulty.noteTooLow();
        }
        return ceiling < 1 && now >= ceiling ? Denial.NO_ROOM : null;
    }
}
