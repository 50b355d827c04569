package dev.sporf.internal.epoch.resource;

/** What answers for a run's proofs: this process's store, or the daemon. */
public interface Proofs {
    /** Never blocks for a proof, and never fails: a refusal is an answer too. */
    Pending ask(Question question);
}
