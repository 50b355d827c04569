package dev.sporf.verifier.internal.fetch;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets one thread at a time fetch a thing, so that the others then find it in a cache. */
public final class Turns<K> {
    /** Closing it lets the next thread in. */
    public final class Turn implements AutoCloseable {
        private final K key;
        private final CountDownLatch over = new CountDownLatch(1);

        private Turn(K key) {
            this.key = key;
        }

        @Override
        public void close() {
            current.remove(key);
            over.countDown();
        }
    }

    private final Map<K, Turn> current = new ConcurrentHashMap<>();

    public Turn take(K key, Deadline deadline) throws FetchException {
        Turn mine = new Turn(key);
        try {
            for (Turn other = current.putIfAbsent(key, mine); other != null; other = current.putIfAbsent(key, mine)) {
                if (!other.over.await(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
                    throw new FetchException("the proof, which another thread is fetching, did not come in time");
                }
            }
            return mine;
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        }
    }
}
