package dev.sporf;

import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.protocol.resource.Resource;
import java.time.Duration;

/** Keeps a stopping server up while clients come for what seals a response. A new client's logs take many requests. */
final class Linger {
    /** Anyone may ask, so asking cannot keep it up for good. */
    private static final int MAX_PERIODS = 5;

    private final Duration period;
    private volatile long lastAsked;

    Linger(Duration period) {
        this.period = period;
    }

    Proofs watching(Proofs proofs) {
        return question -> {
            Resource asked = question.resource().proof();
            if (asked instanceof Resource.OfKey
                    || asked instanceof Resource.OfSeal
                    || asked instanceof Resource.OfLog) {
                lastAsked = System.nanoTime();
            }
            return proofs.find(question);
        };
    }

    /** Returns once nobody has asked for a whole period. */
    void await() {
        lastAsked = System.nanoTime();
        Waiting.until(() -> System.nanoTime() - lastAsked >= period.toNanos(), period.multipliedBy(MAX_PERIODS));
    }
}
