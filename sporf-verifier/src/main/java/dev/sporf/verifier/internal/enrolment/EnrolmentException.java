package dev.sporf.verifier.internal.enrolment;

/** A server whose evidence does not hold together, so that nothing it says may enter a policy. */
public final class EnrolmentException extends Exception {
    private static final long serialVersionUID = 1L;

    EnrolmentException(String message) {
        super(message);
    }

    EnrolmentException(String message, Throwable cause) {
        super(message, cause);
    }
}
