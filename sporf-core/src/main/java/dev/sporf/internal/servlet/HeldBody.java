package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A response's body while it waits to be signed, or the reason why it never will be. Not thread-safe. */
final class HeldBody {
    static final String STREAM = "it is a stream, and of those only a text/event-stream with status 200, a body and"
            + " no content coding can be signed";

    private static final byte[] EMPTY = new byte[0];

    private byte[] bytes = EMPTY;
    private int length;
    private long missing;
    private volatile @Nullable String failure;

    static HeldBody of(byte[] bytes) {
        HeldBody body = new HeldBody();
        body.append(bytes, 0, bytes.length);
        return body;
    }

    static String tooLarge(long maxSize) {
        return "its body is larger than sporf.max-body-size, which is " + maxSize + " bytes";
    }

    void append(byte[] source, int offset, int count) {
        if (count > bytes.length - length) {
            // Most bodies come in one write, and then take no more room than they need.
            bytes = Arrays.copyOf(bytes, Math.max(length + count, 2 * length));
        }
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
    }

    void truncate(long maxLength) {
        length = (int) Math.min(length, maxLength);
    }

    /** Holds the body to its {@code Content-Length}: a container would send no more, and a client accept no less. */
    void fit(long statedLength) {
        truncate(statedLength);
        missing = statedLength - length;
    }

    /** How many bytes short of its {@code Content-Length} it is. */
    long missing() {
        return missing;
    }

    void fail(String cause) {
        failure = cause;
        bytes = EMPTY;
        length = 0;
    }

    @Nullable
    String failure() {
        return failure;
    }

    int length() {
        return length;
    }

    Hash hash() {
        MessageDigest digest = Sha256.newDigest();
        digest.update(bytes, 0, length);
        return Hash.finish(digest);
    }

    InputStream open() {
        return new ByteArrayInputStream(bytes, 0, length);
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, length);
    }
}
