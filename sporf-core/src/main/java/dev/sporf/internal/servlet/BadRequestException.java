package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Problem;

/** A request that may not reach its handler. */
final class BadRequestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    BadRequestException(int status, String detail) {
        super(detail);
        this.status = status;
    }

    Problem problem() {
        return new Problem(status, String.valueOf(getMessage()));
    }
}
