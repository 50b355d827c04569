package dev.sporf.verifier;

import dev.sporf.verifier.internal.message.EventReader;
import java.util.Optional;

/** A server-sent event that has passed verification, in its place in its stream. Immutable. */
public final class VerifiedEvent {
    private final EventReader.Event event;
    private final BlockProof proof;

    VerifiedEvent(EventReader.Event event, BlockProof proof) {
        this.event = event;
        this.proof = proof;
    }

    /**
     * Waits for the seal, for up to the policy's maximum age, and verifies it. The same request asks for the seals of
     * up to 255 other events that have come, so those are then at hand.
     *
     * @return this event as sealed; at once if it already is
     */
    public VerifiedEvent awaitSeal() throws VerificationException {
        return new VerifiedEvent(event, proof.sealed());
    }

    /** Whether the event is provisional or sealed. */
    public State state() {
        return proof.state();
    }

    /** Its {@code event} field, or {@code message} if it has none. */
    public String name() {
        return event.name();
    }

    /** Its {@code data} lines, joined with line feeds. */
    public String data() {
        return event.data();
    }

    /** The stream's last {@code id} up to this event; empty if there has been none. */
    public String id() {
        return event.id();
    }

    /** The weakest root among the web server and time servers that this verdict rests on. */
    public TrustRoot root() {
        return proof.root();
    }

    /** The release that sent it; empty if the evidence shows none that the policy lists. */
    public Optional<Release> release() {
        return verdict().release();
    }

    /** The report of this verification. */
    public Verdict verdict() {
        return proof.verdict();
    }

    @Override
    public String toString() {
        return verdict().toString();
    }
}
