package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.appraisal.Cache;
import dev.sporf.verifier.internal.fetch.Arrived;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.fetch.Turns;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fetches and checks the proofs of on-line exchanges, and remembers what has passed. */
final class ServerProofs {
    private static final int KEPT_EPOCHS = 256;
    private static final int KEPT_KEYS = 4 * Lease.MAX_KEYS;

    /** How many of the keys that a proof lists are kept for later. */
    private static final int KEPT_OF_PROOF = 8;

    private static final Duration REFETCH_PAUSE = Duration.ofMillis(250);

    /** How long a request may be held up for a lease. */
    private static final Duration LEASE_TIMEOUT = Duration.ofSeconds(2);

    /** With the origin, so that one server cannot take the place of another's key. */
    private record KeyName(String origin, String keyId) {}

    record Fresh<T>(T proof, CheckedEpoch epoch) {}

    private interface Fetch<T> {
        Arrived<T> run() throws FetchException;
    }

    private final Cache<Epoch, CheckedEpoch> epochs = Cache.ofEntries(KEPT_EPOCHS);
    private final Cache<KeyName, ProvedKey> keys = Cache.ofEntries(KEPT_KEYS);
    private final Turns<KeyName> keyTurns = new Turns<>();
    private final ServerLogs logs = new ServerLogs();
    private final SealBatcher seals = new SealBatcher();
    private final Duration maxAge;
    private final EpochCheck epochCheck;
    private final Supplier<Http> newHttp;
    private final ProofCredentials credentials;
    private @Nullable Http http;

    ServerProofs(Policy policy, Supplier<Http> newHttp, ProofCredentials credentials) {
        this.maxAge = policy.maxAge();
        this.epochCheck = new EpochCheck(policy);
        this.newHttp = newHttp;
        this.credentials = credentials;
    }

    /** Step 4, up to the key's inclusion. */
    ProvedKey key(AttestUrl where, String keyId, Instant now) throws RejectedException, FetchException {
        KeyName name = new KeyName(where.base().origin(), keyId);
        Optional<ProvedKey> known = knownKey(name, now);
        if (known.isPresent()) {
            return known.get();
        }
        Deadline deadline = Deadline.after(maxAge);
        try (Turns<KeyName>.Turn turn = keyTurns.take(name, deadline)) {
            known = knownKey(name, now);
            return known.isPresent() ? known.get() : fetchKey(where, name, now, deadline);
        }
    }

    /** Step 6. */
    ProvedSeal seal(AttestUrl where, ProvedKey key, Hash leaf, Instant now) throws RejectedException, FetchException {
        return seal(where, key, leaf, now, Optional.empty());
    }

    /** Step 6, beginning with a seal that has already been asked for. */
    ProvedSeal seal(AttestUrl where, ProvedKey key, Hash leaf, Instant now, Optional<SealBatcher.Pending> asked)
            throws RejectedException, FetchException {
        Deadline deadline = Deadline.after(maxAge);
        ProofClient resources = resources(where.base());
        Iterator<SealBatcher.Pending> first = asked.stream().iterator();
        Fetch<Seal> fetch = () ->
                first.hasNext() ? first.next().await() : seals.fetch(resources, where.run(), where.leaf(), deadline);
        Fresh<Seal> seal = fetchFresh(fetch, Seal::epoch, resources, now, deadline);
        return ProvedSeal.check(seal.proof(), seal.epoch(), key, leaf);
    }

    /** Asks for several seals of one run at once, without waiting. */
    Map<Long, SealBatcher.Pending> askForSeals(AttestUrl where, Set<Long> leaves) {
        return seals.ask(resources(where.base()), where.run(), leaves, Deadline.after(maxAge));
    }

    /** A static proof, with its epoch checked. None is remembered, so a replaced file fails at once. */
    Fresh<StaticProof> staticProof(Target base, String query, Instant now) throws RejectedException, FetchException {
        Deadline deadline = Deadline.after(maxAge);
        ProofClient resources = resources(base);
        return fetchFresh(() -> resources.staticProof(query, deadline), StaticProof::epoch, resources, now, deadline);
    }

    /**
     * Leases keys and takes them through step 4, so that their responses need no key proof. Empty if that fails in any
     * way: the next response then brings its own key, whose check reports what is wrong.
     */
    Optional<Lease> lease(Target base, int count) {
        Deadline deadline = Deadline.after(LEASE_TIMEOUT);
        ProofClient resources = resources(base);
        try {
            Arrived<Lease> arrived = resources.lease(count, deadline);
            KeyProof proof = arrived.proof().proof();
            CheckedEpoch epoch = check(proof.epoch(), arrived.arrival(), resources, deadline);
            epoch.requireSpeaksFor(base);
            remember(base, proof, epoch, count);
            return Optional.of(arrived.proof());
        } catch (RejectedException | FetchException | MalformedException e) {
            return Optional.empty();
        }
    }

    private void remember(Target base, KeyProof proof, CheckedEpoch epoch, int most) {
        proof.keys().stream()
                .limit(most)
                .flatMap(listed -> ProvedKey.prove(listed, epoch).stream())
                .forEach(key -> keys.put(new KeyName(base.origin(), key.leaf().id()), key));
    }

    private CheckedEpoch check(Epoch epoch, Instant arrival, ProofClient resources, Deadline deadline)
            throws RejectedException, FetchException {
        Optional<CheckedEpoch> known = epochs.find(epoch);
        CheckedEpoch checked = known.isPresent()
                ? known.get()
                : epochCheck.check(epoch, wanted -> logs.replay(wanted, resources, deadline));
        checked.requireNotAheadOf(arrival);
        epochs.put(epoch, checked);
        return checked;
    }

    private Optional<ProvedKey> knownKey(KeyName name, Instant now) {
        return keys.find(name).filter(key -> key.epoch().isFreshAt(now));
    }

    private ProvedKey fetchKey(AttestUrl where, KeyName name, Instant now, Deadline deadline)
            throws RejectedException, FetchException {
        ProofClient resources = resources(where.base());
        Fetch<KeyProof> fetch = () -> resources.keyProof(name.keyId(), deadline);
        Fresh<KeyProof> fresh = fetchFresh(fetch, KeyProof::epoch, resources, now, deadline);
        fresh.epoch().requireSpeaksFor(where.base());
        ProvedKey key = ProvedKey.find(fresh.proof(), fresh.epoch(), name.keyId());
        if (fresh.proof().keys().size() > 1) {
            remember(where.base(), fresh.proof(), fresh.epoch(), KEPT_OF_PROOF);
        }
        keys.put(name, key);
        return key;
    }

    /** An epoch that is only too old is an outage, not an attack, so it is asked for again. */
    private <T> Fresh<T> fetchFresh(
            Fetch<T> fetch, Function<T, Epoch> epochOf, ProofClient resources, Instant now, Deadline deadline)
            throws RejectedException, FetchException {
        while (true) {
            Arrived<T> arrived = fetch.run();
            CheckedEpoch checked = check(epochOf.apply(arrived.proof()), arrived.arrival(), resources, deadline);
            if (checked.isFreshAt(now)) {
                return new Fresh<>(arrived.proof(), checked);
            }
            if (!deadline.pause(REFETCH_PAUSE)) {
                throw new FetchException(checked.describeAge(now) + ", and no newer one came. Check the server's TPM"
                        + " and time server, and this machine's clock");
            }
        }
    }

    // An HTTP client starts a thread and loads the trust store, which a reader of receipts has no use for.
    private synchronized ProofClient resources(Target base) {
        if (http == null) {
            http = newHttp.get();
        }
        return new ProofClient(http, base.toUri(), credentials);
    }
}
