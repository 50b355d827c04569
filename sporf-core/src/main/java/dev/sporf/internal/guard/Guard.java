package dev.sporf.internal.guard;

import dev.sporf.internal.guard.Standing.Rank;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stands before a server's scarce resources. Safe for any number of threads. */
public final class Guard {
    private static final int TRICKLE_BURST = 128;
    private static final int TRICKLE_RATE = 8;
    private static final int LOG_BURST_SECONDS = 10;
    private static final int ACTIVATION_BURST = 64;
    private static final double ACTIVATION_RATE = 0.25;

    /** A resource with no limit of its own but the budget, which its user charges for what was served. */
    public record Metered(Scarcity scarcity, Budget budget) {}

    /**
     * How the guard is doing, with counts from its creation.
     *
     * @param asking the difficulty for each resource at which strangers are being asked
     */
    public record Status(
            Map<String, Integer> asking, long issued, long paid, long known, long wrong, long noRoom, int spent) {}

    private final GuardSettings settings;
    private final LongSupplier nanoTime;
    private final Examiner examiner;
    private final List<Scarcity> scarcities = new CopyOnWriteArrayList<>();
    private final Metered logs;
    private final Metered enrolment;
    private final LongAdder issued = new LongAdder();
    private final LongAdder paid = new LongAdder();
    private final LongAdder known = new LongAdder();
    private final LongAdder wrong = new LongAdder();
    private final LongAdder noRoom = new LongAdder();

    public Guard(GuardSettings settings) {
        this(settings, InstantSource.system(), System::nanoTime);
    }

    Guard(GuardSettings settings, InstantSource clock, LongSupplier nanoTime) {
        this.settings = settings;
        this.nanoTime = nanoTime;
        this.examiner = new Examiner(settings, () -> clock.millis() / 1000);
        this.logs = meter(
                "logs", new Budget((double) LOG_BURST_SECONDS * settings.logRate(), settings.logRate(), nanoTime));
        this.enrolment = meter("enrolment", new Budget(ACTIVATION_BURST, ACTIVATION_RATE, nanoTime));
    }

    /** Guards a resource that knows the share of it that is in use. */
    public Scarcity watch(String name, DoubleSupplier load) {
        return add(new Scarcity(name, settings, load, new Budget(TRICKLE_BURST, TRICKLE_RATE, nanoTime), nanoTime));
    }

    /** Log downloads, by the entry. */
    public Metered logs() {
        return logs;
    }

    /** Credential activations, each of which keeps the TPM from quoting. */
    public Metered enrolment() {
        return enrolment;
    }

    /** Checks a request's solution and spends it, so call this once for a request. */
    public Standing examine(Claim claim, @Nullable String solution) {
        if (solution == null || (settings.mode() == GuardSettings.Mode.OFF && claim.isSafe())) {
            return Rank.STRANGER;
        }
        Standing standing = examiner.examine(claim, solution);
        (standing == Rank.PAID ? paid : standing == Rank.KNOWN ? known : wrong).increment();
        return standing;
    }

    /** Makes the answer to a request that this resource has denied. */
    public Refusal refuse(Denial denial, Claim claim, Scarcity scarcity) {
        if (denial == Denial.UNPAID) {
            issued.increment();
            return new Refusal(denial, examiner.issue(claim, scarcity.bits()));
        }
        if (denial == Denial.NO_ROOM) {
            noRoom.increment();
        }
        return new Refusal(denial, null);
    }

    public Status status() {
        Map<String, Integer> asking = new LinkedHashMap<>();
        scarcities.stream().filter(Scarcity::isAsking).forEach(each -> asking.put(each.name(), each.bits()));
        return new Status(asking, issued.sum(), paid.sum(), known.sum(), wrong.sum(), noRoom.sum(), examiner.spent());
    }

    private Metered meter(String name, Budget budget) {
        return new Metered(add(new Scarcity(name, settings, budget::load, null, nanoTime)), budget);
    }

    private Scarcity add(Scarcity scarcity) {
        scarcities.add(scarcity);
        return scarcity;
    }
}
