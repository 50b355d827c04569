package dev.sporf.internal.protocol.wire;

import java.util.HexFormat;

/** Names one life of a signing process: 16 random bytes. */
public record RunId(String hex) {
    private static final int LENGTH = 16;

    public RunId {
        Text.parseHex(hex, LENGTH);
    }

    public static RunId random() {
        return new RunId(HexFormat.of().formatHex(KernelRandom.bytes(LENGTH)));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
