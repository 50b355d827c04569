package dev.sporf.verifier.internal.following;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says when a published policy is fetched, and who waits for that. It has no timer: use starts a fetch, on a thread
 * that ends with it. Safe for any number of threads.
 */
public final class Follower {
    /** From the start of one fetch to the next, at least. */
    public static final Duration PAUSE = Duration.ofSeconds(2);

    /** A verdict waits for the host, if that was last asked this long ago. */
    private static final Duration OVERDUE = Duration.ofSeconds(60);

    /** Sooner, so that a busy client never waits. */
    private static final Duration DUE = Duration.ofSeconds(50);

    private static final Duration DUE_AFTER_FAILURE = Duration.ofSeconds(10);

    /** How long a fetch is waited for while there is a live policy to go on with. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Optional<PolicyLocation> location;
    private final PolicyMemory memory;
    private final Clock clock;
    private final Duration pause;
    private final Consumer<String> warnings;

    // Fetches are numbered from 1.
    private long started;
    private long finished;

    private boolean fetching;
    private boolean recalled;
    private Deadline permitted = Deadline.after(Duration.ZERO);
    private Instant askedAt = Instant.MIN;
    private Instant dueAt = Instant.MIN;
    private @Nullable Deadline overdueWait;
    private Optional<String> trouble = Optional.empty();

    public Follower(
            Optional<PolicyLocation> location,
            PolicyMemory memory,
            Clock clock,
            Duration pause,
            Consumer<String> warnings) {
        this.location = location;
        this.memory = memory;
        this.clock = clock;
        this.pause = pause;
        this.warnings = warnings;
    }

    /** The policy in force, or a failure that says why there is none. */
    public synchronized SignedPolicy live() throws FetchException {
        long fresh = nextFetch();
        keepUp();
        if (!isLive()) {
            awaitFetch(fresh, Deadline.after(PolicyLocation.TIMEOUT.plus(pause)), this::isLive);
        }
        String silence = location.isPresent() ? "none came in time" : "no URL or file was given for it";
        SignedPolicy held =
                memory.held().orElseThrow(() -> new FetchException("there is no policy: " + trouble.orElse(silence)));
        try {
            held.checkLive(clock.instant());
            return held;
        } catch (RefusedPolicyException e) {
            throw new FetchException(e.getMessage() + ", and " + trouble.orElse("no newer one is published"), 0, e);
        }
    }

    /** The newest policy that can be had, even an expired one. It is empty only if there is no place to ask. */
    public synchronized Optional<SignedPolicy> newest() throws FetchException {
        keepUp();
        Optional<SignedPolicy> held = memory.held();
        if (held.isEmpty() && location.isPresent()) {
            // Otherwise whoever can cut off the host could hide every revocation.
            throw new FetchException(
                    "there is no policy to take revocations from: " + trouble.orElse("none came in time"));
        }
        return held;
    }

    /** What is held, without any I/O. */
    public Optional<SignedPolicy> held() {
        return memory.held();
    }

    /** Why the last fetch brought nothing. */
    public synchronized Optional<String> trouble() {
        return trouble;
    }

    /** The number of the first fetch that will start after now. */
    public synchronized long nextFetch() {
        return started + 1;
    }

    /** Waits for that fetch, which all callers share, unless an earlier one brings another policy than this. */
    public synchronized void awaitOtherThan(SignedPolicy known, long fetch) throws FetchException {
        Deadline deadline = Deadline.after(trouble.isPresent() ? PATIENCE : PATIENCE.multipliedBy(2));
        awaitFetch(fetch, deadline, () -> !memory.held().equals(Optional.of(known)));
    }

    private void keepUp() throws FetchException {
        if (!recalled) {
            memory.recall();
            recalled = true;
        }
        Instant now = clock.instant();
        if (now.isBefore(askedAt) || !now.isBefore(askedAt.plus(OVERDUE))) {
            if (overdueWait == null) {
                // One deadline for all, so that a host that hangs holds requests up once. A cold start takes longer.
                overdueWait = Deadline.after(finished == 0 ? PATIENCE.multipliedBy(2) : PATIENCE);
            }
            awaitFetch(finished + 1, overdueWait, () -> false);
        } else if (!now.isBefore(dueAt)) {
            startFetch();
        }
    }

    private boolean isLive() {
        return memory.held()
                .filter(held -> !held.term().hasExpired(clock.instant()))
                .isPresent();
    }

    private void awaitFetch(long fetch, Deadline deadline, BooleanSupplier needless) throws FetchException {
        try {
            while (location.isPresent() && finished < fetch && !needless.getAsBoolean()) {
                startFetch();
                if (deadline.nanosLeft() == 0) {
                    return;
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline.nanosLeft());
            }
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        }
    }

    /** Starts the next fetch, unless one is under way. Whoever needs a later one asks again when that ends. */
    private void startFetch() {
        if (!fetching) {
            Threads.start("sporf-policy", this::fetch);
            fetching = true;
        }
    }

    private void fetch() {
        Optional<String> failure = Optional.of("the policy could not be read");
        Instant began = begin();
        try {
            memory.offer(location.orElseThrow().read());
            failure = Optional.empty();
        } catch (RefusedPolicyException e) {
            failure = Optional.of("the published policy was refused as " + e.getMessage());
        } catch (FetchException | MalformedException e) {
            failure = Optional.of("the policy could not be fetched: " + e.getMessage());
        } finally {
            finish(began, failure);
        }
    }

    private synchronized Instant begin() {
        try {
            while (permitted.nanosLeft() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, permitted.nanosLeft());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // The fetch then fails at once.
        }
        permitted = Deadline.after(pause);
        started++;
        return clock.instant();
    }

    private synchronized void finish(Instant began, Optional<String> failure) {
        Optional<String> news = failure.equals(trouble) ? Optional.empty() : failure;
        trouble = failure;
        askedAt = failure.isPresent() ? clock.instant() : began;
        Duration usual = failure.isPresent() ? DUE_AFTER_FAILURE : DUE;
        dueAt = askedAt.plus(memory.held()
                .map(held -> Duration.between(askedAt, held.term().expires()).dividedBy(2))
                .filter(half -> !half.isNegative() && half.compareTo(usual) < 0)
                .orElse(usual));
        overdueWait = null;
        fetching = false;
        finished++;
        notifyAll();
        news.ifPresent(warnings);
    }
}
