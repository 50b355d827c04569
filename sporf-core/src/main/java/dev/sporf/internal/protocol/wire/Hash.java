package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable SHA-256 value. */
public final class Hash {
    public static final Hash ZERO = new Hash(new byte[Sha256.LENGTH]);

    private static final VarHandle PAIRS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final byte[] EVERY_BYTE_IN_HEX = IntStream.range(0, 256)
            .mapToObj(b -> HexFormat.of().toHexDigits((byte) b))
            .collect(Collectors.joining())
            .getBytes(US_ASCII);

    private final byte[] bytes;

    private Hash(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Hash of(byte[] bytes) {
        if (bytes.length != Sha256.LENGTH) {
            throw new MalformedException("a SHA-256 value has 32 bytes, not " + bytes.length);
        }
        return new Hash(bytes.clone());
    }

    /** The 32 bytes that start at {@code offset}. */
    public static Hash at(byte[] source, int offset) {
        Objects.checkFromIndexSize(offset, Sha256.LENGTH, source.length);
        return new Hash(Arrays.copyOfRange(source, offset, offset + Sha256.LENGTH));
    }

    /** Completes a SHA-256 digest, and resets it. */
    public static Hash finish(MessageDigest digest) {
        return new Hash(digest.digest());
    }

    /** Reads exactly 64 lower-case hex digits. */
    public static Hash parse(String hex) {
        return new Hash(Text.parseHex(hex, Sha256.LENGTH));
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public void copyTo(byte[] target, int offset) {
        System.arraycopy(bytes, 0, target, offset, Sha256.LENGTH);
    }

    public void feed(MessageDigest digest) {
        digest.update(bytes);
    }

    public String hex() {
        return new String(hexDigits(), US_ASCII);
    }

    byte[] hexDigits() {
        byte[] digits = new byte[2 * Sha256.LENGTH];
        for (int i = 0; i < Sha256.LENGTH; i++) {
            int at = 2 * (bytes[i] & 0xff);
            PAIRS.set(digits, 2 * i, (short) PAIRS.get(EVERY_BYTE_IN_HEX, at));
        }
        return digits;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hash hash && Arrays.equals(bytes, hash.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return hex();
    }
}
