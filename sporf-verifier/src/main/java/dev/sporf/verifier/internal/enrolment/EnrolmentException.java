package dev.sporf.verifier.internal.enrolment;

import org.jspecify.annotations.Nullable;

/** A server whose evidence does not hold together, so that nothing it says may enter a policy. */
public final class EnrolmentException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Named as the protocol's reasons are. */
    public enum Kind {
        BAD_QUOTE,
        LOG_MISMATCH
    }

    private final Kind kind;
    private final String detail;

    EnrolmentException(Kind kind, String detail, @Nullable Throwable cause) {
        super((kind == Kind.BAD_QUOTE ? "bad-quote: " : "log-mismatch: ") + detail, cause);
        this.kind = kind;
        this.detail = detail;
    }

    public Kind kind() {
        return kind;
    }

    public String detail() {
        return detail;
    }
}
