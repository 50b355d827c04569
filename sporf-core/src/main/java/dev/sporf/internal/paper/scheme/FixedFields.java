package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/** Reads fields of fixed width. A value out of range is a {@link MalformedException}, and is never reduced. */
final class FixedFields {
    private final ByteBuffer rest;
    private final boolean prefixed;

    private FixedFields(byte[] bytes, boolean prefixed) {
        this.rest = ByteBuffer.wrap(bytes);
        this.prefixed = prefixed;
    }

    /** The fields of a verification key, as {@link Mgf#enc} wrote them. */
    static FixedFields prefixed(byte[] bytes) {
        return new FixedFields(bytes, true);
    }

    /** The fields of a signature, as {@link #join} wrote them. */
    static FixedFields joined(byte[] bytes) {
        return new FixedFields(bytes, false);
    }

    static byte[] join(byte[]... fields) {
        int length = 0;
        for (byte[] field : fields) {
            length += field.length;
        }
        ByteBuffer out = ByteBuffer.allocate(length);
        for (byte[] field : fields) {
            out.put(field);
        }
        return out.array();
    }

    static void require(boolean condition, String name, String otherwise) {
        if (!condition) {
            throw new MalformedException(name + " " + otherwise);
        }
    }

    byte[] bytes(String name, int width) {
        if (prefixed) {
            require(ByteBuffer.wrap(take(name, Integer.BYTES)).getInt() == width, name, "has the wrong length");
        }
        return take(name, width);
    }

    /** The next field, whatever its length, as fields of its own. */
    FixedFields nested(String name) {
        return prefixed(take(name, ByteBuffer.wrap(take(name, Integer.BYTES)).getInt()));
    }

    void expect(String name, String text) {
        byte[] expected = text.getBytes(US_ASCII);
        require(Arrays.equals(bytes(name, expected.length), expected), name, "is another");
    }

    BigInteger integer(String name, int width) {
        return new BigInteger(1, bytes(name, width));
    }

    /** From 0 to {@code bound - 1}, in the bound's width. */
    BigInteger below(String name, BigInteger bound) {
        BigInteger value = integer(name, Numbers.length(bound));
        require(value.compareTo(bound) < 0, name, "is too large");
        return value;
    }

    /** From 1 to {@code bound - 1}. */
    BigInteger positiveBelow(String name, BigInteger bound) {
        BigInteger value = below(name, bound);
        require(value.signum() > 0, name, "is zero");
        return value;
    }

    /** A unit other than 1. The modulus is odd. */
    BigInteger unit(String name, BigInteger modulus) {
        BigInteger value = positiveBelow(name, modulus);
        require(!value.equals(ONE), name, "is one");
        require(BigIntegers.modOddIsCoprimeVar(modulus, value), name, "is not a unit");
        return value;
    }

    /** An odd number of exactly so many bits. */
    BigInteger odd(String name, int bits) {
        BigInteger value = integer(name, (bits + 7) / Byte.SIZE);
        require(value.bitLength() >= bits, name, "has too few bits");
        require(value.bitLength() <= bits, name, "has too many bits");
        require(value.testBit(0), name, "is even");
        return value;
    }

    void end(String name) {
        require(!rest.hasRemaining(), name, "is too long");
    }

    private byte[] take(String name, int length) {
        require(length >= 0 && length <= rest.remaining(), name, "is cut short");
        byte[] bytes = new byte[length];
        rest.get(bytes);
        return bytes;
    }
}
