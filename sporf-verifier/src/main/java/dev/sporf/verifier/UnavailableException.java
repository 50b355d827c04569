package dev.sporf.verifier;

import dev.sporf.verifier.internal.fetch.FetchException;

/** A response or a proof that could not be had. That is no sign of an attack, and never a pass. */
public final class UnavailableException extends VerificationException {
    private static final long serialVersionUID = 1L;

    private final boolean expired;

    UnavailableException(String detail) {
        super(detail, null);
        this.expired = false;
    }

    UnavailableException(FetchException cause) {
        super(String.valueOf(cause.getMessage()), cause);
        this.expired = cause.status() == 410;
    }

    /** Whether the server no longer keeps the proof, so that asking again will not help. */
    public boolean isExpired() {
        return expired;
    }

    @Override
    public Verdict verdict() {
        return Verdict.failed(
                Verdict.Outcome.UNAVAILABLE, expired ? Reason.EXPIRED : null, String.valueOf(getMessage()));
    }
}
