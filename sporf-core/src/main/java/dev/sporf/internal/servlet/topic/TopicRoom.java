package dev.sporf.internal.servlet.topic;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What all topics together may hold, in backlogs and for slow subscribers. The largest give way. Topics are measured
 * again whenever they may have grown by a quarter of the room, so one that is dropped has nothing to give back.
 */
final class TopicRoom {
    /** One for the process, as the heap is. */
    static final TopicRoom SHARED = new TopicRoom(Runtime.getRuntime().maxMemory() / 8);

    /** Leaves a topic the heartbeat that new subscribers start on. */
    private static final long LEAST_SHARE = 1024;

    private final long maxBytes;
    private final Set<Topic> topics = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final AtomicLong growth = new AtomicLong();
    private final ReentrantLock trimming = new ReentrantLock();

    TopicRoom(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    void add(Topic topic) {
        topics.add(topic);
    }

    void noteGrowth(long bytes) {
        growth.addAndGet(bytes);
    }

    /** Takes the lock of every topic in turn, so the caller must hold none. */
    void trimIfDue() {
        if (!isDue()) {
            return;
        }
        trimming.lock();
        try {
            if (isDue()) {
                long seen = growth.get();
                trim(List.copyOf(topics));
                growth.addAndGet(-seen); // Only now, so that other publishers wait rather than run ahead.
            }
        } finally {
            trimming.unlock();
        }
    }

    private boolean isDue() {
        return growth.get() > maxBytes / 4;
    }

    private void trim(List<Topic> all) {
        for (long share = maxBytes; share >= LEAST_SHARE; share /= 2) {
            long held = 0;
            for (Topic topic : all) {
                held += topic.trimTo(share);
            }
            if (held <= maxBytes - maxBytes / 4) {
                return;
            }
        }
    }
}
