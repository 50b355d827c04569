package dev.sporf;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.statics.StaticContent;
import java.io.IOException;
import java.time.Duration;

/**
 * What the filter and the proof resources ask of the epoch loop, wherever it runs. Its parts outlast a stop and a
 * start. {@link Sporf} calls the methods that change its state one at a time.
 */
interface Backend {
    Signer signer();

    Proofs proofs();

    StaticContent staticContent();

    /**
     * Gets ready to sign.
     *
     * @param gate counts the signed requests under way
     */
    void start(Gate gate) throws IOException;

    /** Has every response so far quoted without the usual interval, and says whether that was done in time. */
    boolean sealSoFar(Duration timeout);

    /** Signs nothing more until the next start, has every response so far quoted, and says whether that was done in time. */
    boolean sealAll(Duration timeout);

    /** Whether it has signed so lately that clients may still come for seals. */
    boolean retainsResponses();

    void stop();

    /** The log in which this process enters its own code. */
    ApplicationLog applicationLog() throws IOException;

    void delayQuotes(Duration delay);

    LoopStatus status();
}
