package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.proof.DenseSealWriter;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Answers from this process's store. */
public final class StoredProofs implements Proofs {
    private static final String ENROLMENT_OFF =
            "Enrolment is off. Start the server with a TPM and sporf.enrolment.enabled=true.";

    private final ProofStore store;
    private final LocalSigner signer;
    private final Supplier<Optional<EnrolmentService>> enrolment;
    private final DenseSealWriter seals = new DenseSealWriter();

    public StoredProofs(ProofStore store, LocalSigner signer, Supplier<Optional<EnrolmentService>> enrolment) {
        this.store = store;
        this.signer = signer;
        this.enrolment = enrolment;
    }

    @Override
    public Pending find(Question question) throws NoProofException {
        Resource resource = question.resource();
        if (resource instanceof Resource.OfSeal seal) {
            return seal(seal.run(), seal.leaves(), seal.had(), question.query().mayWait());
        } else if (resource instanceof Resource.OfKey key) {
            return Pending.of(keyProof(key.id(), question));
        } else if (resource instanceof Resource.OfLog log) {
            LogRange range = log.range();
            return Pending.of(Answer.entries(store.logs(log.run()).get(log.name()), range, question));
        } else if (resource instanceof Resource.OfLease lease) {
            return Pending.of(Answer.repetitiveJson(signer.lease(lease.keys()).toJson(), question));
        } else if (resource instanceof Resource.OfIdentity) {
            return Pending.of(Answer.json(store.identity().toJson()));
        } else if (resource instanceof Resource.OfOffer || resource instanceof Resource.OfActivation) {
            return EnrolmentResources.find(resource, enrolment.get(), ENROLMENT_OFF);
        } else if (resource instanceof Resource.Misspelt misspelt) {
            throw new MalformedException(misspelt.reason());
        }
        throw NoProofException.unknown("The resources here are identity, keys, leases, seals, static, measurements"
                + " (of the logs ima and application) and enrolment.");
    }

    private Answer keyProof(KeyId id, Question question) throws NoProofException {
        KeyProof proof = store.keyProof(id);
        boolean isScheduled = proof.keys().get(0).leaf().alg().equals(KeyLeaf.ECDSA_P256);
        return isScheduled ? Answer.json(proof.toJson()) : Answer.repetitiveJson(proof.toJson(), question);
    }

    private Pending seal(RunId run, List<Long> leaves, Optional<EpochName> had, boolean mayWait)
            throws NoProofException {
        Supplier<Answer> answer = () -> {
            try {
                return had.isPresent()
                        ? Answer.denseSeal(seals.write(store.denseSeal(run, leaves), had.get()))
                        : Answer.json(store.seal(run, leaves).toJson());
            } catch (NoProofException e) {
                return Answer.refusal(e);
            }
        };
        return mayWait ? new Pending(store.awaitSeal(run, leaves), Duration.ZERO, answer) : Pending.of(answer.get());
    }
}
