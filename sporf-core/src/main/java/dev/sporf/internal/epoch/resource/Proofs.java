package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.wire.MalformedException;

/** What answers for proofs. A feature wraps one of these, answers what is its own, and passes the rest on. */
public interface Proofs {
    /**
     * Never blocks for a proof.
     *
     * @throws MalformedException for parameters that do not parse
     */
    Pending find(Question question) throws NoProofException;

    /** The same, but it never fails: a refusal is an answer too. */
    default Pending ask(Question question) {
        try {
            return find(question);
        } catch (MalformedException e) {
            return Pending.of(Answer.malformed(e));
        } catch (NoProofException e) {
            return Pending.of(Answer.refusal(e));
        }
    }
}
