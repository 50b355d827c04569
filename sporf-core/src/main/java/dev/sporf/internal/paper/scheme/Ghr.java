package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;

import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.Arrays;

/** Gennaro, Halevi and Rabin: the signature is the {@code e}th root of {@code y}, where {@code e} hashes the message. */
record Ghr(Profile profile) implements ManyTimesScheme {
    private static final int COUNTER_LENGTH = 2;

    @Override
    public int signatureLength() {
        return COUNTER_LENGTH + profile.modulusLength();
    }

    @Override
    public SchemeSigner generate(Factors factors) {
        BigInteger n = factors.modulus();
        BigInteger y = Numbers.randomSquare(n);
        return new SchemeSigner() {
            @Override
            public byte[] publicKey() {
                return Mgf.enc(Numbers.bytes(n), Numbers.residue(y, n));
            }

            @Override
            public byte[] sign(byte[] vk) {
                byte[] c = counter(vk);
                return FixedFields.join(c, Numbers.residue(factors.root(y, exponent(vk, c)), n));
            }
        };
    }

    @Override
    public Verifier read(FixedFields publicKey) {
        BigInteger n = publicKey.odd("N", profile.modulusBits());
        BigInteger y = publicKey.unit("y", n);
        return (vk, signature) -> {
            byte[] c = signature.bytes("c", COUNTER_LENGTH);
            require(hasShortExponents() || Arrays.equals(c, new byte[COUNTER_LENGTH]), "c", "is not zero");
            BigInteger z = signature.positiveBelow("z", n);
            require(z.modPow(exponent(vk, c), n).equals(y), "sigma", "does not sign the key");
        };
    }

    BigInteger exponent(byte[] vk, byte[] c) {
        return Mgf.odd(hasShortExponents() ? profile.digestLength() : profile.modulusLength(), "ghr", vk, c);
    }

    /** A short exponent must be prime: a composite one might divide a product of others, and so be forged. */
    private byte[] counter(byte[] vk) {
        for (int i = 0; i < 1 << (Byte.SIZE * COUNTER_LENGTH); i++) {
            byte[] c = {(byte) (i >>> Byte.SIZE), (byte) i};
            if (!hasShortExponents() || Numbers.isPrime(exponent(vk, c))) {
                return c;
            }
        }
        throw new IllegalStateException("No counter makes the exponent prime, though one in 89 should");
    }

    private boolean hasShortExponents() {
        return profile == Profile.DEFAULT;
    }
}
