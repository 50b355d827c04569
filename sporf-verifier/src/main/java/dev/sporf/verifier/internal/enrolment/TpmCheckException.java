package dev.sporf.verifier.internal.enrolment;

/** A key that was not shown to live in the TPM that the user named. The message says what to do about it. */
public final class TpmCheckException extends Exception {
    private static final long serialVersionUID = 1L;

    TpmCheckException(String message) {
        super(message);
    }

    TpmCheckException(String message, Throwable cause) {
        super(message, cause);
    }
}
