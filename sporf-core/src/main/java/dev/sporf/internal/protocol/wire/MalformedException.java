package dev.sporf.internal.protocol.wire;

/** Input that does not parse. The message says where and why, and is fit to show to a user. */
public final class MalformedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedException(String message) {
        super(message);
    }

    public MalformedException(String message, Throwable cause) {
        super(message, cause);
    }
}
