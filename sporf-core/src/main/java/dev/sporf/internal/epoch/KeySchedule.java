package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.key.P256Key;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Hash;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the current key and the next one in a run's tree, and erases a key once it has retired. */
public final class KeySchedule implements RunKeys {
    /** Attested time that steps back by less than this is jitter between readings. */
    private static final long JITTER_MILLIS = 5_000;

    private record Provable(KeyId id, long untilNanos) {}

    private record ScheduledKey(KeyId id, String parameters, P256Key secret, long retiresAtMillis)
            implements QuotedKey {
        @Override
        public boolean signsAt(long nowMillis) {
            return nowMillis < retiresAtMillis;
        }

        @Override
        public byte @Nullable [] sign(Hash baseHash) {
            return secret.sign(baseHash);
        }
    }

    /** Oldest first. One can be erased just before its use, and then the next takes over. */
    private record Scheduled(List<ScheduledKey> keys) implements QuotedKeys {
        @Override
        public boolean signAt(long nowMillis) {
            return keys.get(keys.size() - 1).signsAt(nowMillis);
        }

        @Override
        public List<ScheduledKey> take(Reservation reserved, Duration patience) {
            return keys;
        }
    }

    private final P256Scheme scheme;
    private final RunProofs proofs;
    private final Timing timing;
    private final Deque<ScheduledKey> keys = new ArrayDeque<>();
    private final List<Provable> provable = new ArrayList<>();

    public KeySchedule(P256Scheme scheme, Home home) {
        this.scheme = scheme;
        this.proofs = home.proofs();
        this.timing = home.timing();
    }

    @Override
    public String algorithm() {
        return KeyLeaf.ECDSA_P256;
    }

    @Override
    public String engine() {
        return scheme.engine();
    }

    @Override
    public PoolStatus pool() {
        return scheme.pool();
    }

    @Override
    public void enter(long nowMillis, long nowNanos) {
        long lifetime = timing.keyLifetime().toMillis();
        while (!keys.isEmpty() && keys.getFirst().retiresAtMillis() <= nowMillis) {
            keys.removeFirst().secret().close();
        }
        // After the clock has stepped back, these keys would outlive their lifetime.
        while (!keys.isEmpty() && keys.getLast().retiresAtMillis() > nowMillis + 2 * lifetime + JITTER_MILLIS) {
            keys.removeLast().secret().close();
        }
        while (keys.size() < 2) {
            long startsAtMillis = keys.isEmpty() ? nowMillis : keys.getLast().retiresAtMillis();
            enterKey(startsAtMillis + lifetime, nowMillis, nowNanos);
        }
        scheme.renewPools();
    }

    @Override
    public QuotedKeys quoted(TimeReading time) {
        return new Scheduled(List.copyOf(keys));
    }

    @Override
    public boolean awaitsQuote() {
        return false;
    }

    @Override
    public void close() {
        scheme.close();
    }

    @Override
    public boolean forgetExpired(long nowNanos) {
        List<Provable> expired =
                provable.stream().filter(key -> nowNanos - key.untilNanos() > 0).toList();
        expired.forEach(key -> proofs.forgetKey(key.id()));
        provable.removeAll(expired);
        return !provable.isEmpty();
    }

    private void enterKey(long retiresAtMillis, long nowMillis, long nowNanos) {
        P256Key secret = scheme.newKey();
        long notAfter = retiresAtMillis / 1000 + KeyLeaf.GRACE_SECONDS;
        KeyId id = proofs.enterKey(KeyLeaf.ECDSA_P256, secret.publicKey(), notAfter);
        String parameters = ";keyid=\"" + id + "\";alg=\"" + KeyLeaf.ECDSA_P256 + "\"";
        keys.addLast(new ScheduledKey(id, parameters, secret, retiresAtMillis));
        Duration provableFor = timing.retention().plusSeconds(notAfter + 1).minusMillis(nowMillis);
        provable.add(new Provable(id, nowNanos + provableFor.toNanos()));
    }
}
