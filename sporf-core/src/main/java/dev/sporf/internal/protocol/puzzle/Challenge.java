package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Mgf;

/**
 * {@code Z}: what a server asks of one request. Only the server can check the tag, which ties it to that request.
 *
 * @param expiry in Unix seconds by the server's clock, which a client need not share
 * @param bits {@code Q}: solving takes about {@code 2^bits} hashes
 * @param slack {@code D}, which makes the puzzle in an FVDS signature {@code slack + 1} times easier
 */
public record Challenge(Bytes nonce, long expiry, int bits, long slack, Bytes tag) {
    public static final int NONCE_LENGTH = 16;
    public static final int TAG_LENGTH = 32;
    public static final int MAX_BITS = 32;

    /** The hardest puzzle that a server may set, and that a web server solves for its time server. */
    public static final int MOST_SET_BITS = 24;

    public Challenge {
        if (nonce.length() != NONCE_LENGTH || tag.length() != TAG_LENGTH) {
            throw new MalformedException("a challenge has a nonce of 16 bytes and a tag of 32");
        }
        if (expiry < 0) {
            throw new MalformedException("a challenge's expiry must be below 2^63");
        }
        if (bits < 0 || bits > MAX_BITS) {
            throw new MalformedException("a challenge's Q must be from 0 to " + MAX_BITS);
        }
        if (slack < 0 || slack >= 1L << bits) {
            throw new MalformedException("a challenge's D must be below 2^Q");
        }
    }

    /** Reads the value of {@code Sporf-Puzzle}. */
    public static Challenge parse(String field) {
        return decode(PuzzleFields.bytes(PuzzleFields.parse(field), PuzzleFields.CHALLENGE));
    }

    /** The value of {@code Sporf-Puzzle}. */
    public String field() {
        return PuzzleFields.member(PuzzleFields.CHALLENGE, encode());
    }

    static Challenge decode(byte[] encoded) {
        byte[][] fields = Enc.split(encoded, "the challenge", NONCE_LENGTH, Long.BYTES, 1, Long.BYTES, TAG_LENGTH);
        return new Challenge(
                Bytes.of(fields[0]),
                Enc.u64(fields[1]),
                Byte.toUnsignedInt(fields[2][0]),
                Enc.u64(fields[3]),
                Bytes.of(fields[4]));
    }

    byte[] encode() {
        return Mgf.enc(nonce.toArray(), Enc.u64(expiry), new byte[] {(byte) bits}, Enc.u64(slack), tag.toArray());
    }
}
