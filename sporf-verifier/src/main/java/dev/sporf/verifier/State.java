package dev.sporf.verifier;

import java.util.Locale;

/** How far a response has been verified. */
public enum State {
    /** Its key belongs to a machine that was lately in a known state. */
    PROVISIONAL,
    /** That machine was also in a known state after it made the response. */
    SEALED;

    /** The protocol's name for this state. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
