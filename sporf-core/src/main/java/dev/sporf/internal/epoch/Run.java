package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.log.RunLogs;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One run, as the epoch loop sees it. It owns its pool and keys, which end with it. */
final class Run {

    /** The tree had this size when an epoch was published. */
    private record Mark(long nanoTime, long size) {}

    private final RunProofs proofs;
    private final RunKeys keys;
    private final RestoreWatch watch;
    private final Duration retention;
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final RunLogs logs;
    private final long resets;
    private @Nullable TimeReading timeOfLastEpoch;

    Run(RunKeys keys, RestoreWatch watch, RunProofs proofs, RunLogs logs, long resets, Timing timing) {
        this.keys = keys;
        this.watch = watch;
        this.proofs = proofs;
        this.logs = logs;
        this.resets = resets;
        this.retention = timing.retention();
    }

    RunKeys keys() {
        return keys;
    }

    RestoreWatch watch() {
        return watch;
    }

    RunProofs proofs() {
        return proofs;
    }

    /** Whether the TPM has neither been reset nor restarted since this run began, and the logs are still its own. */
    boolean isSameBoot(Attester attester) {
        return resets == attester.resets() && logs.equals(attester.logs());
    }

    /** Starts the retention of the leaves that an epoch has just sealed. */
    void sealed(long size, TimeReading time, long nowNanos) {
        timeOfLastEpoch = time;
        marks.addLast(new Mark(nowNanos, size));
    }

    boolean hasEpoch() {
        return timeOfLastEpoch != null;
    }

    /** This time, or that of the last epoch if the clock has stepped back since: no later epoch will mend a stale one. */
    TimeReading timeOfFinalEpoch(TimeReading now) {
        TimeReading last = timeOfLastEpoch;
        return last != null && last.time().unixMillis() > now.time().unixMillis() ? last : now;
    }

    /** Forgets what is past its retention, and says whether anything is left. */
    boolean forgetExpired(long nowNanos) {
        while (!marks.isEmpty() && nowNanos - marks.getFirst().nanoTime() > retention.toNanos()) {
            proofs.tree().forgetBefore(marks.removeFirst().size());
        }
        boolean keysLeft = keys.forgetExpired(nowNanos);
        return keysLeft || !marks.isEmpty();
    }

    void end() {
        keys.close();
        proofs.end();
    }
}
