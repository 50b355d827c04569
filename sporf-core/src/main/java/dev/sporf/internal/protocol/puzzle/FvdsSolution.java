package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Mgf;
import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * An FVDS signature with the puzzle built in, as it came. Nothing about its numbers has been checked.
 *
 * @param modulus the signer's {@code N}
 */
public record FvdsSolution(Challenge challenge, Bytes modulus, long x, FvdsSignature signature) implements Solution {
    static final String KEY = "fvds";

    /** Takes about {@code 2^bits} hashes, so cap {@link Challenge#bits()} first. */
    public static FvdsSolution solve(Challenge challenge, PuzzleTarget target, FvdsPrivateKey key)
            throws InterruptedException {
        Bytes modulus = key.publicKey().encoded();
        Trials trials = trials(challenge, modulus, target);
        long x = trials.search(digest -> meets(challenge, digest));
        return new FvdsSolution(challenge, modulus, x, key.sign(Bytes.of(trials.hash(x))));
    }

    static FvdsSolution decode(Challenge challenge, byte[] encoded) {
        int length = FvdsPublicKey.BITS / Byte.SIZE;
        byte[][] fields = Enc.split(encoded, "the signature", length, Long.BYTES, 1, 1, length, length);
        FvdsSignature signature = new FvdsSignature(
                fields[2][0], fields[3][0], new BigInteger(1, fields[4]), new BigInteger(1, fields[5]));
        return new FvdsSolution(challenge, Bytes.of(fields[0]), Enc.u64(fields[1]), signature);
    }

    /** The digest {@code d} that the signature must be of, if the puzzle is solved. Costs one hash. */
    public Optional<Bytes> solvedDigest(PuzzleTarget target) {
        byte[] digest = trials(challenge, modulus, target).hash(x);
        return meets(challenge, digest) ? Optional.of(Bytes.of(digest)) : Optional.empty();
    }

    @Override
    public String field() {
        byte[] encoded = Mgf.enc(
                modulus.toArray(),
                Enc.u64(x),
                new byte[] {(byte) signature.e()},
                new byte[] {(byte) signature.f()},
                Enc.unsigned(signature.s(), modulus.length()),
                Enc.unsigned(signature.t(), modulus.length()));
        return challenge.field() + ", " + PuzzleFields.member(KEY, encoded);
    }

    private static Trials trials(Challenge challenge, Bytes modulus, PuzzleTarget target) {
        return new Trials(Enc.label("puzzle"), challenge.encode(), modulus.toArray(), target.encode());
    }

    private static boolean meets(Challenge challenge, byte[] digest) {
        long low = ByteBuffer.wrap(digest).getLong(Sha256.LENGTH - Long.BYTES);
        return (low & ((1L << challenge.bits()) - 1)) <= challenge.slack();
    }
}
