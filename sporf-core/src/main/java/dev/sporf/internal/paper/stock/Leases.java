package dev.sporf.internal.paper.stock;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that are kept for clients, oldest lease first. The {@link StockQueue} guards it. */
final class Leases {
    private record Held(Deque<StockKey> keys, Moment ends) {}

    private final Map<String, Held> byToken = new LinkedHashMap<>();
    private int keys;

    int keys() {
        return keys;
    }

    void add(String token, List<StockKey> leased, Moment ends) {
        byToken.put(token, new Held(new ArrayDeque<>(leased), ends));
        keys += leased.size();
    }

    /** The lease's next key; null if it is unknown, spent or over. */
    @Nullable
    StockKey take(String token, Moment now) {
        Held lease = byToken.get(token);
        if (lease == null || lease.ends().hasComeAt(now)) {
            return null;
        }
        if (lease.keys().size() == 1) {
            byToken.remove(token);
        }
        keys--;
        return lease.keys().removeFirst();
    }

    /** Ends the leases that are over, and returns their unused keys. */
    List<StockKey> expire(Moment now) {
        List<StockKey> unused = new ArrayList<>();
        for (Iterator<Held> oldest = byToken.values().iterator(); oldest.hasNext(); oldest.remove()) {
            Held lease = oldest.next();
            if (!lease.ends().hasComeAt(now)) {
                break;
            }
            unused.addAll(lease.keys());
        }
        keys -= unused.size();
        return unused;
    }

    /** Ends every lease, and returns the unused keys. */
    List<StockKey> clear() {
        List<StockKey> unused = new ArrayList<>();
        byToken.values().forEach(lease -> unused.addAll(lease.keys()));
        byToken.clear();
        keys = 0;
        return unused;
    }
}
