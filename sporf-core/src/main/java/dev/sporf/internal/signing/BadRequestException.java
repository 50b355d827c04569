package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.wire.Problem;

/** A request that may not reach its handler. */
public final class BadRequestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public BadRequestException(int status, String detail) {
        super(detail);
        this.status = status;
    }

    public Problem problem() {
        return new Problem(status, String.valueOf(getMessage()));
    }
}
