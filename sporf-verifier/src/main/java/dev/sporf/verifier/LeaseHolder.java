package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.verifier.internal.message.Target;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A client's lease from one application that signs with one-time keys. Safe for any number of threads. */
final class LeaseHolder {
    /** A client that asks less often than this would leave most of a lease unused. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(1);

    private final Target base;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Instant lastAnswer;

    private String token = "";
    private int keysLeft;
    private Instant renewAt = Instant.MIN;

    LeaseHolder(Target base, Instant now) {
        this.base = base;
        this.lastAnswer = now;
    }

    /** The URL of the application's proof resources. */
    Target base() {
        return base;
    }

    boolean serves(Target request) {
        int contextPath = base.path().length() - Protocol.RESOURCES.length();
        return request.path().startsWith(base.path().substring(0, contextPath + 1));
    }

    void answeredAt(Instant now) {
        lastAnswer = now;
    }

    boolean isIdleAt(Instant now) {
        return now.isAfter(lastAnswer.plus(IDLE));
    }

    /** The token for one request. When the lease is spent or over, one thread gets the next while the others wait. */
    Optional<String> next(Clock clock, Supplier<Optional<Lease>> server) {
        lock.lock();
        try {
            Instant now = clock.instant();
            if (!now.isBefore(renewAt) && !isIdleAt(now)) {
                hold(server.get(), now, clock.instant());
            }
            if (keysLeft == 0 || !now.isBefore(renewAt)) {
                return Optional.empty();
            }
            if (--keysLeft == 0) {
                renewAt = Instant.MIN;
            }
            return Optional.of(token);
        } finally {
            lock.unlock();
        }
    }

    private void hold(Optional<Lease> lease, Instant asked, Instant answered) {
        token = lease.map(Lease::token).orElse("");
        keysLeft = lease.map(held -> held.proof().keys().size()).orElse(0);
        renewAt = lease.map(held -> asked.plus(held.duration())).orElse(answered.plus(PAUSE_AFTER_REFUSAL));
    }
}
