package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.Arrived;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.fetch.Turns;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Cache;
import dev.sporf.verifier.internal.message.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and checks the proofs of on-line exchanges, and remembers what has passed. Each check is made under the policy
 * in force, and what passed under another counts for nothing.
 */
final class ServerProofs {
    private static final int KEPT_EPOCHS = 256;
    private static final int KEPT_KEYS = 4 * Lease.MAX_KEYS;

    /** How many of the keys that a proof lists are kept for later. */
    private static final int KEPT_OF_PROOF = 8;

    private static final Duration REFETCH_PAUSE = Duration.ofMillis(250);

    /** How long a request may be held up for a lease. */
    private static final Duration LEASE_TIMEOUT = Duration.ofSeconds(2);

    /** With who gave it and for whom, so that no server or source can take the place of another's key. */
    private record KeyName(String server, Optional<String> source, String keyId) {
        KeyName(Prover prover, String keyId) {
            this(prover.base().origin(), prover.source(), keyId);
        }
    }

    record Fresh<T>(T proof, CheckedEpoch epoch) {}

    private interface Fetch<T> {
        Arrived<T> run() throws FetchException;
    }

    private final Cache<Epoch, CheckedEpoch> epochs = Cache.ofEntries(KEPT_EPOCHS);
    private final Cache<KeyName, ProvedKey> keys = Cache.ofEntries(KEPT_KEYS);
    private final Turns<KeyName> keyTurns = new Turns<>();
    private final ServerLogs logs = new ServerLogs();
    private final SealBatcher seals = new SealBatcher();
    private final PolicyInForce policies;
    private final ReleaseDemand demand;
    private final Supplier<Http> newHttp;
    private final ProofCredentials credentials;
    private @Nullable Http http;

    ServerProofs(PolicyInForce policies, ReleaseDemand demand, Supplier<Http> newHttp, ProofCredentials credentials) {
        this.policies = policies;
        this.demand = demand;
        this.newHttp = newHttp;
        this.credentials = credentials;
    }

    /** Step 4. */
    ProvedKey key(AttestUrl where, String keyId, Instant now) throws RejectedException, FetchException {
        Prover server = new Prover(where.base());
        return policies.judge(policy -> key(policy, server, keyId, now, Deadline.after(policy.maxAge()), epoch -> {})
                .requireAllowedScheme());
    }

    /**
     * Step 4 under one policy, but for the scheme.
     *
     * @param shown sees each epoch that comes, before it is judged
     */
    ProvedKey key(Policy policy, Prover prover, String keyId, Instant now, Deadline deadline, Consumer<Epoch> shown)
            throws RejectedException, FetchException {
        KeyName name = new KeyName(prover, keyId);
        Optional<ProvedKey> known = knownKey(policy, name, now);
        if (known.isPresent()) {
            return known.get();
        }
        try (Turns<KeyName>.Turn turn = keyTurns.take(name, deadline)) {
            known = knownKey(policy, name, now);
            return known.isPresent() ? known.get() : fetchKey(policy, prover, keyId, now, deadline, shown);
        }
    }

    /** Step 6. */
    ProvedSeal seal(AttestUrl where, ProvedKey key, Hash leaf, Instant now) throws RejectedException, FetchException {
        return seal(where, key, leaf, now, Optional.empty());
    }

    /** Step 6, beginning with a seal that has already been asked for. */
    ProvedSeal seal(AttestUrl where, ProvedKey key, Hash leaf, Instant now, Optional<SealBatcher.Pending> asked)
            throws RejectedException, FetchException {
        Iterator<SealBatcher.Pending> first = asked.stream().iterator();
        return policies.judge(policy -> seal(policy, new Prover(where.base()), where, key, leaf, now, first));
    }

    /** Step 6 with a seal that has been kept, which each policy judges anew. */
    ProvedSeal keptSeal(AttestUrl where, ProvedKey key, Hash leaf, Instant now, Arrived<Seal> kept)
            throws RejectedException, FetchException {
        Prover server = new Prover(where.base());
        List<SealBatcher.Pending> asked = List.of(() -> kept);
        return policies.judge(policy -> seal(policy, server, where, key, leaf, now, asked.iterator()));
    }

    /** Step 6 under one policy. */
    ProvedSeal seal(
            Policy policy,
            Prover prover,
            AttestUrl where,
            ProvedKey key,
            Hash leaf,
            Instant now,
            Iterator<SealBatcher.Pending> asked)
            throws RejectedException, FetchException {
        ProofClient resources = resources(prover.base());
        Deadline deadline = Deadline.after(policy.maxAge());
        ProvedKey signer = judgeAgain(policy, prover, key);
        Optional<Epoch> held = Optional.of(signer.epoch().epoch());
        Fetch<Seal> fetch = () -> asked.hasNext()
                ? asked.next().await()
                : seals.fetch(resources, where.run(), where.leaf(), held, deadline);
        Fresh<Seal> seal = fetchFresh(policy, fetch, Seal::epoch, prover, now, deadline);
        return ProvedSeal.check(seal.proof(), seal.epoch(), signer, leaf).requireSpeaksFor(prover.origin());
    }

    /** The policy may have changed since a response was provisional. Its age was settled when it came. */
    ProvedKey judgeAgain(Policy policy, Prover prover, ProvedKey key) throws RejectedException, FetchException {
        if (key.epoch().policy().isSameAs(policy)) {
            return key;
        }
        CheckedEpoch epoch =
                check(policy, key.epoch().epoch(), key.epoch().time(), prover, Deadline.after(policy.maxAge()));
        epoch.requireSpeaksFor(prover.origin());
        return key.under(epoch).requireAllowedScheme();
    }

    /** Asks for several seals of one run at once, without waiting. */
    Map<Long, SealBatcher.Pending> askForSeals(AttestUrl where, Set<Long> leaves, Optional<ProvedKey> key) {
        Optional<Epoch> held = key.map(proved -> proved.epoch().epoch());
        return seals.ask(resources(where.base()), where.run(), leaves, held, Deadline.after(policies.maxAge()));
    }

    /** A static proof, with its epoch checked. None is remembered, so a replaced file fails at once. */
    Fresh<StaticProof> staticProof(Target base, String query, Instant now) throws RejectedException, FetchException {
        ProofClient resources = resources(base);
        return policies.judge(policy -> {
            Deadline deadline = Deadline.after(policy.maxAge());
            Fetch<StaticProof> fetch = () -> resources.staticProof(query, deadline);
            Fresh<StaticProof> fresh = fetchFresh(policy, fetch, StaticProof::epoch, new Prover(base), now, deadline);
            fresh.epoch().requireSpeaksFor(base);
            return fresh;
        });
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
            Policy policy = policies.held().orElseThrow(() -> new FetchException("there is no policy"));
            CheckedEpoch epoch = check(policy, proof.epoch(), arrived.arrival(), new Prover(base), deadline);
            epoch.requireSpeaksFor(base);
            remember(new Prover(base), proof, epoch, count);
            return Optional.of(arrived.proof());
        } catch (RejectedException | FetchException | MalformedException e) {
            return Optional.empty();
        }
    }

    private void remember(Prover prover, KeyProof proof, CheckedEpoch epoch, int most) {
        proof.keys().stream()
                .limit(most)
                .flatMap(listed -> ProvedKey.prove(listed, epoch).stream())
                .forEach(key -> keys.put(new KeyName(prover, key.leaf().id()), key));
    }

    private CheckedEpoch check(Policy policy, Epoch epoch, Instant arrival, Prover prover, Deadline deadline)
            throws RejectedException, FetchException {
        Optional<CheckedEpoch> known =
                epochs.find(epoch).filter(kept -> kept.policy().isSameAs(policy));
        CheckedEpoch checked = known.isPresent()
                ? known.get()
                : new EpochCheck(policy, ReleaseDemand.NONE)
                        .check(epoch, wanted -> logs.replay(policy, wanted, resources(prover.base()), deadline));
        // At each use: the demand is not for sources, and one epoch can be met both as a source's and as a server's.
        if (prover.source().isEmpty()) {
            demand.check(checked.web());
        }
        checked.requireNotAheadOf(arrival);
        epochs.put(epoch, checked);
        return checked;
    }

    private Optional<ProvedKey> knownKey(Policy policy, KeyName name, Instant now) {
        return keys.find(name)
                .filter(key ->
                        key.epoch().policy().isSameAs(policy) && key.epoch().isFreshAt(now));
    }

    private ProvedKey fetchKey(
            Policy policy, Prover prover, String keyId, Instant now, Deadline deadline, Consumer<Epoch> shown)
            throws RejectedException, FetchException {
        Fetch<KeyProof> fetch = () -> {
            Arrived<KeyProof> arrived = resources(prover.base()).keyProof(keyId, deadline);
            shown.accept(arrived.proof().epoch());
            return arrived;
        };
        Fresh<KeyProof> fresh = fetchFresh(policy, fetch, KeyProof::epoch, prover, now, deadline);
        fresh.epoch().requireSpeaksFor(prover.origin());
        ProvedKey key = ProvedKey.find(fresh.proof(), fresh.epoch(), keyId);
        if (fresh.proof().keys().size() > 1) {
            remember(prover, fresh.proof(), fresh.epoch(), KEPT_OF_PROOF);
        }
        keys.put(new KeyName(prover, keyId), key);
        return key;
    }

    /** An epoch that is only too old is an outage, not an attack, so it is asked for again. */
    private <T> Fresh<T> fetchFresh(
            Policy policy, Fetch<T> fetch, Function<T, Epoch> epochOf, Prover prover, Instant now, Deadline deadline)
            throws RejectedException, FetchException {
        while (true) {
            Arrived<T> arrived = fetch.run();
            CheckedEpoch checked = check(policy, epochOf.apply(arrived.proof()), arrived.arrival(), prover, deadline);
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
