package dev.sporf.verifier.internal.fetch;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Something that could not be fetched. The message says what and why, and is fit to show to a user. */
public final class FetchException extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final boolean isUnsent;

    public FetchException(String message) {
        this(message, 0, null);
    }

    public FetchException(String message, int status, @Nullable Throwable cause) {
        this(message, status, cause, false);
    }

    private FetchException(String message, int status, @Nullable Throwable cause, boolean isUnsent) {
        super(message, cause);
        this.status = status;
        this.isUnsent = isUnsent;
    }

    /** The same failure, where it is certain that the caller's own request has not left. */
    public FetchException unsent() {
        return new FetchException(String.valueOf(getMessage()), status, getCause(), true);
    }

    public boolean isUnsent() {
        return isUnsent;
    }

    /** Gives up a wait, and leaves the thread interrupted. */
    public static FetchException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new FetchException("the wait for the server was interrupted", 0, cause);
    }

    /** The status that the server refused with, or 0 if it gave none. */
    public int status() {
        return status;
    }
}
