package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A response's body while it waits to be signed, or the reason why it never will be. Not thread-safe. */
final class HeldBody implements AutoCloseable {
    static final String STREAM = "it is a stream, and of those only a text/event-stream with status 200, a body and"
            + " no content coding can be signed";

    private final Spool bytes;
    private long missing;
    private volatile @Nullable String failure;

    HeldBody() {
        this(new Spool(BodyRoom.SHARED));
    }

    private HeldBody(Spool bytes) {
        this.bytes = bytes;
    }

    /** It takes no room, and need not be closed. */
    static HeldBody of(byte[] bytes) {
        return new HeldBody(new Spool(BodyRoom.SHARED, bytes));
    }

    static String tooLarge(long maxSize) {
        return "its body is larger than sporf.max-body-size, which is " + maxSize + " bytes";
    }

    void append(byte[] source, int offset, int count) throws IOException {
        bytes.append(source, offset, count);
    }

    void truncate(long maxLength) {
        bytes.truncate(maxLength);
    }

    /** Holds the body to its {@code Content-Length}: a container would send no more, and a client accept no less. */
    void fit(long statedLength) {
        truncate(statedLength);
        missing = statedLength - length();
    }

    /** How many bytes short of its {@code Content-Length} it is. */
    long missing() {
        return missing;
    }

    void fail(String cause) {
        failure = cause;
        truncate(0);
    }

    @Nullable
    String failure() {
        return failure;
    }

    int length() {
        return Math.toIntExact(bytes.size());
    }

    Hash hash() throws IOException {
        MessageDigest digest = Sha256.newDigest();
        writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return Hash.finish(digest);
    }

    InputStream open() {
        return bytes.open();
    }

    void writeTo(OutputStream out) throws IOException {
        bytes.writeTo(out);
    }

    @Override
    public void close() {
        bytes.close();
    }
}
