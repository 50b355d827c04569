package dev.sporf.samples.im;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Who is online: whoever has polled lately, and not signed out since. */
class Presence {
    /** Longer than a poll, so that nobody is offline between two. */
    static final Duration LASTS = Duration.ofSeconds(25);

    private final Map<String, Instant> lastSeen = new ConcurrentHashMap<>();
    private final InstantSource clock;

    Presence(InstantSource clock) {
        this.clock = clock;
    }

    /** Returns whether the user was offline until now. */
    boolean arrive(String user) {
        return !isRecent(lastSeen.put(user, clock.instant()));
    }

    void leave(String user) {
        lastSeen.remove(user);
    }

    boolean isOnline(String user) {
        return isRecent(lastSeen.get(user));
    }

    private boolean isRecent(@Nullable Instant seen) {
        return seen != null && seen.plus(LASTS).isAfter(clock.instant());
    }
}
