package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Problem;
import org.jspecify.annotations.Nullable;

/** A request that may not reach its handler. Unchecked, since {@code getParameter} can find one out. */
final class BadRequestException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final int status;

    BadRequestException(int status, String detail) {
        super(detail);
        this.status = status;
    }

    /** Frameworks look for these words to tell an upload that is too large from one that is broken. */
    static BadRequestException tooLarge(String what, long limit) {
        return new BadRequestException(413, what + " exceeds the size limit of " + limit + " bytes.");
    }

    /** The one that caused this failure, however a framework has wrapped it. */
    static @Nullable BadRequestException causeOf(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 16; depth++, cause = cause.getCause()) {
            if (cause instanceof BadRequestException found) {
                return found;
            }
        }
        return null;
    }

    Problem problem() {
        return new Problem(status, String.valueOf(getMessage()));
    }
}
