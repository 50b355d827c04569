package dev.sporf.internal.wire;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Names one life of a signing process: 16 random bytes. */
public record RunId(String hex) {
    private static final int LENGTH = 16;

    public RunId {
        Text.parseHex(hex, LENGTH);
    }

    public static RunId random() {
        byte[] bytes = new byte[LENGTH];
        new SecureRandom().nextBytes(bytes);
        return new RunId(HexFormat.of().formatHex(bytes));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
