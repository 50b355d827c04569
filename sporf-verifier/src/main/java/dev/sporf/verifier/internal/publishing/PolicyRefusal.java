package dev.sporf.verifier.internal.publishing;

import java.util.Locale;

/** Why a client does not take a signed policy. */
public enum PolicyRefusal {
    MALFORMED,
    WRONG_PUBLISHER,
    LOWER_SEQUENCE,
    REUSED_SEQUENCE,
    POLICY_EXPIRED;

    /** As users see it, such as {@code lower-sequence}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
