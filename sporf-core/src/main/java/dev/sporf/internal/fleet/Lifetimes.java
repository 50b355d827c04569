package dev.sporf.internal.fleet;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import java.time.Duration;

/** How long entries stay in the shared store after they were last written or renewed. */
public record Lifetimes(Duration tile, Duration head, Duration log) {
    static final Duration LOG_RENEWAL = Duration.ofSeconds(30);

    /** A head holds the keys, so it outlasts the one that signed last. Logs outlast the head that counts them. */
    public static Lifetimes of(Duration retention, Duration keyLifetime) {
        Duration head = retention.plus(keyLifetime).plusSeconds(KeyLeaf.GRACE_SECONDS);
        return new Lifetimes(retention, head, head.plus(LOG_RENEWAL));
    }
}
