package dev.sporf.internal.servlet.body;

import dev.sporf.internal.signing.UnencodedDigest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A response's body while it waits to be signed, or the reason why it never will be. Not thread-safe. */
public final class HeldBody implements UnencodedDigest.Body, AutoCloseable {
    public static final String STREAM =
            "it is a stream, and of those only a text/event-stream with status 200, a body and"
                    + " no content coding can be signed";

    private final Spool bytes;
    private long missing;
    private volatile @Nullable String failure;

    public HeldBody() {
        this(new Spool(BodyRoom.SHARED));
    }

    private HeldBody(Spool bytes) {
        this.bytes = bytes;
    }

    /** It takes no room, and need not be closed. */
    public static HeldBody of(byte[] bytes) {
        return new HeldBody(new Spool(BodyRoom.SHARED, bytes));
    }

    public void append(byte[] source, int offset, int count) throws IOException {
        bytes.append(source, offset, count);
    }

    public void truncate(long maxLength) {
        bytes.truncate(maxLength);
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
        return Math.toIntExact(bytes.size());
    }

    @Override
    public InputStream open() {
        return bytes.open();
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        bytes.writeTo(out);
    }

    @Override
    public void close() {
        bytes.close();
    }
}
