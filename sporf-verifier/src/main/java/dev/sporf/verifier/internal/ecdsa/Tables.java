package dev.sporf.verifier.internal.ecdsa;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.bouncycastle.math.ec.ECPoint;
import org.jspecify.annotations.Nullable;

/**
 * Decides which keys have a table. A key earns one by being used. When all places are taken, it gets only that of a key
 * which was idle all the while, so that a fleet with more busy keys than places does not build tables without end.
 */
final class Tables {
    /** For the whole process, however many verifiers it has. A table costs what some 50 uses of it save. */
    static final Tables SHARED = new Tables(16, 128);

    private final int places;
    private final int price;
    private final List<Claim> holders = new ArrayList<>();

    /** Counts the uses of all keys. */
    private long now;

    /** @param price how many uses earn a table */
    Tables(int places, int price) {
        this.places = places;
        this.price = price;
    }

    Claim claimFor(ECPoint key) {
        return new Claim(key);
    }

    /** One key's standing, which its {@code Tables} guards. */
    final class Claim {
        private final ECPoint key;
        private int uses;
        private long earningSince;
        private long lastUse;
        private boolean placed;
        private @Nullable KeyTable table;

        private Claim(ECPoint key) {
            this.key = key;
        }

        /** Counts a use, and gives the key's table if it has one. The use that earns it builds it, and no other waits. */
        @Nullable
        KeyTable use() {
            synchronized (Tables.this) {
                lastUse = ++now;
                if (placed || !earnsPlace()) {
                    return table;
                }
            }
            KeyTable built = new KeyTable(key);
            synchronized (Tables.this) {
                // The place may have gone to another key meanwhile.
                table = placed ? built : null;
            }
            return built;
        }

        private boolean earnsPlace() {
            if (uses++ == 0) {
                earningSince = now;
            }
            if (uses < price) {
                return false;
            }
            uses = 0;
            if (holders.size() == places) {
                Claim idlest = Collections.min(holders, Comparator.comparingLong(holder -> holder.lastUse));
                if (idlest.lastUse > earningSince) {
                    return false;
                }
                holders.remove(idlest);
                idlest.placed = false;
                idlest.table = null;
            }
            holders.add(this);
            placed = true;
            return true;
        }
    }
}
