package dev.sporf.internal.fleet;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the node that signed that a client waits here for a seal. That node expects it only of a client that sent a
 * nonce. The message is a value that changes, so any number of nodes may write it.
 */
final class Demands {
    private static final Logger log = LoggerFactory.getLogger(Demands.class);

    /** How often a node looks for one, while it has leaves that nobody has demanded. */
    static final Duration POLL = Duration.ofMillis(20);

    private final SharedStore store;
    private final Map<RunId, Long> announcedAt = new ConcurrentHashMap<>();

    Demands(SharedStore store) {
        this.store = store;
    }

    /** Requests that come together share a write. One that is passed over announces again at its next attempt. */
    void announce(RunId run) {
        long now = System.nanoTime();
        announcedAt.values().removeIf(at -> now - at >= Heads.SHARED_FOR.toNanos());
        if (announcedAt.putIfAbsent(run, now) != null) {
            return;
        }
        byte[] value = new Encoder().u64(now & Long.MAX_VALUE).toArray();
        try {
            store.put(List.of(new SharedStore.Entry(Layout.demand(run), value, Publisher.BEAT)));
        } catch (IOException e) {
            log.debug("A seal must wait for the next refresh, since the store took no demand for it", e);
        }
    }

    /** The signing node's end. */
    static final class Listener {
        private byte[] heard = new byte[0];

        void poll(SharedStore store, RunProofs run) throws IOException {
            if (run.hasUndemandedLeaves()) {
                byte[] value =
                        store.get(List.of(Layout.demand(run.id())), Long.BYTES).get(0);
                if (value.length > 0 && !Arrays.equals(value, heard)) {
                    heard = value;
                    var unused = run.demandAll();
                }
            }
        }
    }
}
