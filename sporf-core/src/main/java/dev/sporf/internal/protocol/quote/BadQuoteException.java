package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.MalformedException;

/** A quote that fails a check. The message says which, and is fit to show to a user. */
public final class BadQuoteException extends Exception {
    private static final long serialVersionUID = 1L;

    BadQuoteException(String message) {
        super(message);
    }

    BadQuoteException(MalformedException cause) {
        super(cause.getMessage(), cause);
    }
}
