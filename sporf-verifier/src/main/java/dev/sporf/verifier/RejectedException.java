package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A response that failed a check. The message gives the reason, what failed, and what to do about it. */
public final class RejectedException extends VerificationException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;
    private final String detail;
    private final transient @Nullable List<SourceVerdict> sources;

    RejectedException(Reason reason, String detail) {
        this(reason, detail, null);
    }

    RejectedException(Reason reason, String detail, @Nullable Throwable cause) {
        this(reason, detail, cause, List.of());
    }

    RejectedException(Reason reason, String detail, @Nullable Throwable cause, List<SourceVerdict> sources) {
        super(reason + ": " + detail, cause);
        this.reason = reason;
        this.detail = detail;
        this.sources = sources;
    }

    /** The same rejection, in more words. */
    RejectedException reworded(String before, String after) {
        return new RejectedException(
                reason, before + detail + after, this, verdict().sources());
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
        return Verdict.failed(Verdict.Outcome.REJECTED, reason, detail, sources);
    }
}
