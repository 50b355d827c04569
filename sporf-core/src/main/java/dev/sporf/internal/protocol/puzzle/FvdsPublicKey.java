package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;

/** A client's modulus {@code N}. */
public record FvdsPublicKey(BigInteger modulus) {
    /** The only size in key files and on the wire. */
    public static final int BITS = 3072;

    /** Insecure: it is for comparison with the paper's figures. */
    public static final int PAPER_BITS = 1024;

    /** The first check that a signature fails, cheapest first. */
    public enum Outcome {
        BAD_E,
        BAD_F,
        BAD_S,
        BAD_T,
        BAD_EQUATION,
        VALID
    }

    public FvdsPublicKey {
        if (modulus.signum() < 0 || (modulus.bitLength() != BITS && modulus.bitLength() != PAPER_BITS)) {
            throw new MalformedException("expected a modulus of " + BITS + " bits");
        }
        if ((modulus.intValue() & 7) != 5) {
            throw new MalformedException("expected a modulus that is 5 mod 8");
        }
    }

    public Bytes encoded() {
        return Bytes.of(Enc.unsigned(modulus, length()));
    }

    /** Checks the equation exactly, which leaves a verifier with no secret to keep. */
    public Outcome verify(Bytes digest, FvdsSignature signature) {
        BigInteger s = signature.s();
        BigInteger t = signature.t();
        if (signature.e() != 1 && signature.e() != -1) {
            return Outcome.BAD_E;
        }
        if (signature.f() != 1 && signature.f() != 2) {
            return Outcome.BAD_F;
        }
        if (s.signum() < 0 || s.compareTo(modulus.shiftRight(1)) > 0) {
            return Outcome.BAD_S;
        }
        if (t.signum() < 0 || t.compareTo(modulus) >= 0) {
            return Outcome.BAD_T;
        }
        BigInteger h = expand(digest);
        BigInteger left = s.multiply(s).shiftLeft(signature.f() - 1).subtract(modulus.multiply(t));
        return left.equals(signature.e() == 1 ? h : h.negate()) ? Outcome.VALID : Outcome.BAD_EQUATION;
    }

    /** {@code h}, which is a byte shorter than the modulus. */
    BigInteger expand(Bytes digest) {
        return Mgf.integer(length() - 1, "fvds", digest.toArray());
    }

    private int length() {
        return modulus.bitLength() / Byte.SIZE;
    }
}
