package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.MalformedException;
import org.jspecify.annotations.Nullable;

/** A response that failed a check. The message gives the reason, what failed, and what to do about it. */
public final class RejectedException extends VerificationException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;
    private final String detail;

    RejectedException(Reason reason, String detail) {
        this(reason, detail, null);
    }

    RejectedException(Reason reason, String detail, @Nullable Throwable cause) {
        super(reason + ": " + detail, cause);
        this.reason = reason;
        this.detail = detail;
    }

    static RejectedException malformed(MalformedException cause) {
        return new RejectedException(Reason.MALFORMED, String.valueOf(cause.getMessage()), cause);
    }

    /** The first check that failed. */
    public Reason reason() {
        return reason;
    }

    @Override
    public Verdict verdict() {
        return Verdict.failed(Verdict.Outcome.REJECTED, reason, detail);
    }
}
