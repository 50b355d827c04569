package dev.sporf.internal.servlet.body;

import dev.sporf.internal.signing.UnencodedDigest;
import org.jspecify.annotations.Nullable;

/** A response's body while it waits to be signed, or the reason why it never will be. Not thread-safe. */
public final class HeldBody extends Spool implements UnencodedDigest.Body {
    public static final String STREAM =
            "it is a stream, and of those only a text/event-stream with status 200, a body and"
                    + " no content coding can be signed";

    private long missing;
    private volatile @Nullable String failure;

    public HeldBody() {
        super(BodyRoom.SHARED);
    }

    /** It takes no room, and need not be closed. */
    public HeldBody(byte[] bytes) {
        super(BodyRoom.SHARED, bytes);
    }

    /** Holds the body to its {@code Content-Length}: a container would send no more, and a client accept no less. */
    public void fit(long statedLength) {
        truncate(statedLength);
        missing = statedLength - length();
    }

    /** How many bytes short of its {@code Content-Length} it is. */
    public long missing() {
        return missing;
    }

    public void fail(String cause) {
        failure = cause;
        truncate(0);
    }

    public @Nullable String failure() {
        return failure;
    }

    @Override
    public int length() {
        return Math.toIntExact(size());
    }
}
