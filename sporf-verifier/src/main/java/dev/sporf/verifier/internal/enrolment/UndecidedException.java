package dev.sporf.verifier.internal.enrolment;

/** An enrolment that would trust more than its user has asked for. The message says how to ask. */
public final class UndecidedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UndecidedException(String message) {
        super(message);
    }
}
