package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers from this process's store, and for other nodes' runs from the shared one. */
public final class StoredProofs implements Proofs {
    // Behind a filter that is not async, a thread waits for a few reads of the store, and then the client polls.
    private static final Duration FLEET_PATIENCE = Duration.ofMillis(250);

    private final ProofStore store;
    private final @Nullable Fleet fleet;
    private final Signer signer;
    private final Supplier<Optional<EnrolmentService>> enrolment;

    public StoredProofs(
            ProofStore store, @Nullable Fleet fleet, Signer signer, Supplier<Optional<EnrolmentService>> enrolment) {
        this.store = store;
        this.fleet = fleet;
        this.signer = signer;
        this.enrolment = enrolment;
    }

    @Override
    public Pending ask(Question question) {
        try {
            return route(question);
        } catch (MalformedException e) {
            return Pending.of(Answer.malformed(e));
        } catch (NoProofException e) {
            return Pending.of(Answer.refusal(e));
        }
    }

    private Pending route(Question question) throws NoProofException {
        String resource = question.resource();
        String[] path = resource.split("/", -1);
        if (path.length == 1 && path[0].equals("identity")) {
            return Pending.of(Answer.json(store.identity().toJson()));
        } else if (path.length == 2 && path[0].equals("keys")) {
            return keyProof(KeyId.parse(path[1]), question);
        } else if (resource.equals(Lease.RESOURCE)) {
            return Pending.of(
                    Answer.repetitiveJson(signer.lease(keysToLease(question)).toJson(), question));
        } else if (path.length == 2 && path[0].equals("seals")) {
            return seal(new RunId(path[1]), leaves(question), question);
        } else if (path.length == 3 && path[0].equals("measurements")) {
            return measurements(new RunId(path[1]), path[2], question);
        } else if (resource.equals(Offer.RESOURCE)) {
            return Pending.of(Answer.json(desk().offer().toJson()));
        } else if (resource.equals(ActivationChallenge.RESOURCE)) {
            return activate(question);
        }
        throw NoProofException.unknown(
                "The resources here are identity, keys, leases, seals, static, measurements and enrolment.");
    }

    private Pending keyProof(KeyId id, Question question) throws NoProofException {
        if (fleet != null && !store.has(id.run())) {
            requirePlace(question);
            return shared(fleet.keyProof(id), found -> Answer.json(found.toJson()));
        }
        KeyProof proof = store.keyProof(id);
        boolean isScheduled = proof.keys().get(0).leaf().alg().equals(KeyLeaf.ECDSA_P256);
        return Pending.of(isScheduled ? Answer.json(proof.toJson()) : Answer.repetitiveJson(proof.toJson(), question));
    }

    private Pending seal(RunId run, List<Long> leaves, Question question) throws NoProofException {
        if (fleet != null && !store.has(run)) {
            requirePlace(question);
            return shared(fleet.seal(run, leaves), seal -> Answer.json(seal.toJson()));
        }
        if (!question.mayWait()) {
            return Pending.of(Answer.json(store.seal(run, leaves).toJson()));
        }
        return new Pending(store.awaitSeal(run, leaves), Duration.ZERO, () -> {
            try {
                return Answer.json(store.seal(run, leaves).toJson());
            } catch (NoProofException e) {
                return Answer.refusal(e);
            }
        });
    }

    private Pending measurements(RunId run, String logName, Question question) throws NoProofException {
        LogName name = LogName.find(logName)
                .orElseThrow(() -> NoProofException.unknown("The logs are named ima and application."));
        LogRange range = LogRange.parse(question.only("from"), question.only("to"));
        if (fleet != null && !store.has(run) && !store.has(run, name, range)) {
            return shared(
                    fleet.measurements(run, name, range),
                    entries -> new Answer(200, Answer.Form.SHARED_ENTRIES, new Answer.Whole(entries)));
        }
        ServedLog log = store.logs(run).get(name);
        if (!range.isWithin(log)) {
            throw NoProofException.unknown("The " + name + " log has " + log.count() + " entries.");
        }
        return Pending.of(new Answer(200, Answer.Form.ENTRIES, out -> log.writeTo(out, range.from(), range.to())));
    }

    // Only one request at a time waits here: the desk turns the others away at once.
    private Pending activate(Question question) throws NoProofException {
        CompletableFuture<EnrolmentService.Reply> activation =
                desk().activate(ActivationChallenge.read(question::only));
        // A copy, since the desk frees its turn only if the activation runs.
        return new Pending(activation.copy(), Pending.MAX_WAIT, () -> {
            if (!activation.isDone()) {
                return Answer.notNow("The TPM has not activated the credential yet. Ask again.");
            }
            EnrolmentService.Reply reply = activation.join();
            return reply.status() == 200 ? Answer.json(reply.body()) : Answer.problem(reply.status(), reply.body());
        });
    }

    private EnrolmentService desk() throws NoProofException {
        return enrolment
                .get()
                .orElseThrow(() -> NoProofException.unknown(
                        "Enrolment is off. Start the server with a TPM and sporf.enrolment.enabled=true."));
    }

    private static void requirePlace(Question question) throws NoProofException {
        if (!question.mayWait()) {
            throw NoProofException.notNow("Another node has this proof, and the request may not wait for it.");
        }
    }

    private static <T> Pending shared(CompletableFuture<T> proof, Function<T, Answer> answer) {
        return new Pending(proof, FLEET_PATIENCE, () -> {
            try {
                if (proof.isDone() && !proof.isCancelled()) {
                    return answer.apply(proof.join());
                }
            } catch (CompletionException e) {
                if (e.getCause() instanceof NoProofException refusal) {
                    return Answer.refusal(refusal);
                }
            }
            return Answer.notNow("The node that signed has not shared this yet. Ask again.");
        });
    }

    private static int keysToLease(Question question) {
        String given = question.only("keys");
        long keys = given == null ? 0 : Text.parseNumber(given);
        if (keys < 1 || keys > Lease.MAX_KEYS) {
            throw new MalformedException("ask for 1 to " + Lease.MAX_KEYS + " keys, as in ?keys=25");
        }
        return (int) keys;
    }

    private static List<Long> leaves(Question question) {
        List<String> values = question.values("leaf");
        if (values.isEmpty() || values.size() > Seal.MAX_LEAVES) {
            throw new MalformedException("name 1 to " + Seal.MAX_LEAVES + " leaves, as in ?leaf=3&leaf=17");
        }
        return values.stream().map(Text::parseNumber).distinct().toList();
    }
}
