package dev.sporf.verifier.internal.fetch;

/** The bounds on the size of a body that a client holds. */
public final class BodyLimit {
    public static final int DEFAULT = 64 << 20;

    private static final int LARGEST = 1 << 30;

    private BodyLimit() {}

    public static int check(int bytes) {
        if (bytes < 0 || bytes > LARGEST) {
            throw new IllegalArgumentException("maxBodySize must be from 0 to 1 GiB, not " + bytes);
        }
        return bytes;
    }
}
