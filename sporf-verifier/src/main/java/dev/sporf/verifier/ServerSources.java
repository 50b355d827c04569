package dev.sporf.verifier;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.source.ListedSource.Verified;
import dev.sporf.verifier.internal.fetch.Arrived;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Judges the sources of one response or stream, with the proofs that its server relays. The server and its sources pass
 * under one and the same policy, or not at all. It holds no body, and is safe for any number of threads.
 */
final class ServerSources {
    /** The key that signed a response or block, and the sources as they have passed under the same policy. */
    record Provisional(ProvedKey key, SourceTree sources) {}

    private record Passed(Policy policy, SourceTree tree) {}

    private static final ExecutorService FETCHERS = Executors.newCachedThreadPool(Threads.named("sporf-sources"));

    /** A call that failed has settled the verdict, and its back end may be down. */
    private static final Duration NAMING_TIMEOUT = Duration.ofSeconds(5);

    private final PolicyInForce policies;
    private final ServerProofs proofs;
    private final SourceTree listed;
    private final Target target;
    private final Prover server;
    private final Instant arrival;

    /** By the source's place in the list. Each is taken once, so that a seal that failed is asked for anew. */
    private final Map<Integer, SealBatcher.Pending> asked = new ConcurrentHashMap<>();

    private volatile @Nullable Passed provisional;
    private volatile @Nullable Passed sealed;

    /** @param base the URL of the server's proof resources */
    ServerSources(PolicyInForce policies, ServerProofs proofs, SignedExchange signed, Target base, Instant arrival) {
        this(policies, proofs, SourceTree.listedBy(signed), signed.target(), new Prover(base), arrival);
    }

    private ServerSources(
            PolicyInForce policies,
            ServerProofs proofs,
            SourceTree listed,
            Target target,
            Prover server,
            Instant arrival) {
        this.policies = policies;
        this.proofs = proofs;
        this.listed = listed;
        this.target = target;
        this.server = server;
        this.arrival = arrival;
    }

    /** The same sources for another verifier, which takes nothing over that has passed here. */
    ServerSources judgedBy(ExchangeCheck check) {
        return check.proofs() == proofs
                ? this
                : new ServerSources(check.policies(), check.proofs(), listed, target, server, arrival);
    }

    /** Steps T2 to T4. They are taken once for each policy. */
    Provisional check(ProvedKey key) throws RejectedException, FetchException {
        Passed known = provisional;
        if (known != null && known.policy().isSameAs(key.epoch().policy())) {
            return new Provisional(key, known.tree());
        }
        return policies.judge(policy -> new Provisional(proofs.judgeAgain(policy, server, key), keysUnder(policy)));
    }

    /** Asks for all the seals at once, and does not wait. */
    void askForSeals() {
        Passed known = provisional;
        List<JudgedSource> sources = (known == null ? listed : known.tree()).all();
        for (int i = 0; sealed == null && i < sources.size(); i++) {
            JudgedSource source = sources.get(i);
            if (source.listed().outcome() instanceof Verified exchange) {
                asked.computeIfAbsent(
                        i,
                        any -> proofs.askForSeals(where(source, exchange), Set.of(exchange.leaf()), source.key())
                                .get(exchange.leaf()));
            }
        }
    }

    /** Adds step T5 to the server's own step 6. */
    VerifiedResponse.Sealer after(VerifiedResponse.Sealer own) {
        return () -> {
            askForSeals();
            while (true) {
                ProvedSeal seal = own.seal();
                Passed sources = Verifier.attempt(() -> policies.judge(this::sealsUnder));
                if (sources.policy().isSameAs(seal.epoch().policy())) {
                    return seal.with(sources.tree());
                }
            }
        };
    }

    private SourceTree keysUnder(Policy policy) throws RejectedException, FetchException {
        Passed known = provisional;
        if (known != null && known.policy().isSameAs(policy)) {
            return known.tree();
        }
        List<Callable<JudgedSource>> steps = (known == null ? listed : known.tree())
                .all().stream()
                        .<Callable<JudgedSource>>map(source -> () -> withKey(policy, source))
                        .toList();
        SourceTree tree = listed.with(inParallel(steps)).requirePassed(policy, target);
        provisional = new Passed(policy, tree);
        return tree;
    }

    private JudgedSource withKey(Policy policy, JudgedSource source) {
        return source.withKey(policy, (id, shown) -> {
            if (source.key().isPresent()) {
                shown.accept(source.key().get().epoch().epoch());
                return proofs.judgeAgain(policy, proverOf(source), source.key().get());
            }
            Deadline deadline = Deadline.after(policy.maxAge());
            if (!(source.listed().outcome() instanceof Verified)) {
                deadline = deadline.orAfter(NAMING_TIMEOUT);
            }
            ProvedKey key = proofs.key(policy, proverOf(source), id.toString(), arrival, deadline, shown);
            shown.accept(key.epoch().epoch());
            return key.requireAllowedScheme();
        });
    }

    private Passed sealsUnder(Policy policy) throws RejectedException, FetchException {
        Passed known = sealed;
        if (known != null && known.policy().isSameAs(policy)) {
            return known;
        }
        List<JudgedSource> sources = keysUnder(policy).all();
        askForSeals();
        List<JudgedSource> judged = IntStream.range(0, sources.size())
                .mapToObj(i -> withSeal(policy, sources.get(i), known == null ? claim(i) : kept(known, i)))
                .toList();
        Passed passed = new Passed(policy, listed.with(judged).requirePassed(policy, target));
        sealed = passed;
        return passed;
    }

    private JudgedSource withSeal(Policy policy, JudgedSource source, Optional<SealBatcher.Pending> first) {
        return source.withSeal((exchange, key) -> proofs.seal(
                policy,
                proverOf(source),
                where(source, exchange),
                key,
                exchange.hash(),
                arrival,
                first.stream().iterator()));
    }

    private Optional<SealBatcher.Pending> claim(int index) {
        return Optional.ofNullable(asked.remove(index));
    }

    /** A stream can outlast its back ends' memory, so a later policy judges the same seal. */
    private static Optional<SealBatcher.Pending> kept(Passed earlier, int index) {
        return earlier.tree()
                .all()
                .get(index)
                .seal()
                .map(seal -> () -> new Arrived<>(seal.proof(), seal.epoch().time()));
    }

    private Prover proverOf(JudgedSource source) {
        return server.relaying(source.via(), source.listed().origin());
    }

    private AttestUrl where(JudgedSource source, Verified exchange) {
        return new AttestUrl(proverOf(source).base(), exchange.key().run(), exchange.leaf());
    }

    private static List<JudgedSource> inParallel(List<Callable<JudgedSource>> steps) throws FetchException {
        try {
            List<JudgedSource> judged = new ArrayList<>();
            for (Future<JudgedSource> step : FETCHERS.invokeAll(steps)) {
                judged.add(step.get());
            }
            return List.copyOf(judged);
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        }
    }
}
