package dev.sporf.verifier;

import dev.sporf.verifier.internal.fetch.FetchException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A response or a proof that could not be had. That is no sign of an attack, and never a pass. */
public final class UnavailableException extends VerificationException {
    private static final long serialVersionUID = 1L;

    private final boolean expired;
    private final transient @Nullable List<SourceVerdict> sources;

    UnavailableException(String detail) {
        this(detail, List.of());
    }

    UnavailableException(String detail, List<SourceVerdict> sources) {
        super(detail, null);
        this.expired = false;
        this.sources = sources;
    }

    UnavailableException(FetchException cause) {
        super(String.valueOf(cause.getMessage()), cause);
        this.expired = cause.status() == 410;
        this.sources = cause.getCause() instanceof UnavailableException ofSource ? ofSource.sources : List.of();
    }

    /** Whether the server no longer keeps the proof, so that asking again will not help. */
    public boolean isExpired() {
        return expired;
    }

    @Override
    public Verdict verdict() {
        return Verdict.failed(
                Verdict.Outcome.UNAVAILABLE, expired ? Reason.EXPIRED : null, String.valueOf(getMessage()), sources);
    }
}
