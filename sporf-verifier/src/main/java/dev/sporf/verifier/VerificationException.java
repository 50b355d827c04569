package dev.sporf.verifier;

import org.jspecify.annotations.Nullable;

/** A response that was not verified, and must not be used. The request may still have been carried out. */
public abstract sealed class VerificationException extends Exception permits RejectedException, UnavailableException {
    private static final long serialVersionUID = 1L;

    VerificationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** This failure, for a report. */
    public abstract Verdict verdict();
}
