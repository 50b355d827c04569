package dev.sporf.internal.daemon.link;

import java.io.IOException;

/** The other end is there, but the two will not work together. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    public RefusedException(String reason) {
        super(reason);
    }
}
