package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Epoch;

/** Has leaves of its own for the epochs to hold, beside keys and responses. Only the epoch loop calls it. */
public interface LeafSource {
    /** Whether the next epoch should come early. When that becomes so, call {@link LocalSigner#wakeLoop}. */
    boolean awaitsQuote();

    /** Enters what the next epoch should hold. If that epoch fails, this is called again. */
    void enter(RunProofs run, TimeReading time);

    /** This epoch holds what was last entered. */
    void quoted(Epoch epoch, TreeHead head);
}
