package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;

import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import org.bouncycastle.util.BigIntegers;

/** Cramer and Shoup: the signature is a root, by a fresh prime, of a chameleon hash of the message. */
record CramerShoup(Profile profile) implements ManyTimesScheme {
    @Override
    public int signatureLength() {
        return profile.exponentLength() + 2 * profile.modulusLength();
    }

    @Override
    public SchemeSigner generate(Factors factors) {
        BigInteger n = factors.modulus();
        Key key = new Key(
                n, Numbers.randomSquare(n), Numbers.randomSquare(n), Numbers.randomPrime(profile.exponentBits()));
        return new SchemeSigner() {
            @Override
            public byte[] publicKey() {
                return key.encoded();
            }

            @Override
            public byte[] sign(byte[] vk) {
                BigInteger e = primeOtherThan(key.keyExponent);
                BigInteger w = Numbers.randomSquare(n);
                BigInteger z = factors.root(key.target(vk, w), e);
                return FixedFields.join(Numbers.bytes(e), Numbers.residue(z, n), Numbers.residue(w, n));
            }
        };
    }

    @Override
    public Verifier read(FixedFields publicKey) {
        BigInteger n = publicKey.odd("N", profile.modulusBits());
        return new Key(n, publicKey.unit("h", n), publicKey.unit("x", n), publicKey.odd("E", profile.exponentBits()));
    }

    private BigInteger primeOtherThan(BigInteger taken) {
        BigInteger e;
        do {
            e = Numbers.randomPrime(profile.exponentBits());
        } while (e.equals(taken));
        return e;
    }

    private final class Key implements Verifier {
        private final BigInteger n;
        private final BigInteger h;
        private final BigInteger hInverse;
        private final BigInteger x;
        /** {@code E}. */
        private final BigInteger keyExponent;

        Key(BigInteger n, BigInteger h, BigInteger x, BigInteger keyExponent) {
            this.n = n;
            this.h = h;
            this.hInverse = BigIntegers.modOddInverseVar(n, h);
            this.x = x;
            this.keyExponent = keyExponent;
        }

        byte[] encoded() {
            return Mgf.enc(Numbers.bytes(n), Numbers.residue(h, n), Numbers.residue(x, n), Numbers.bytes(keyExponent));
        }

        /** {@code T}. */
        BigInteger target(byte[] vk, BigInteger w) {
            BigInteger a = w.modPow(keyExponent, n)
                    .multiply(hInverse.modPow(hash("cs1", vk), n))
                    .mod(n);
            return x.multiply(h.modPow(hash("cs2", Numbers.residue(a, n)), n)).mod(n);
        }

        @Override
        public void check(byte[] vk, FixedFields signature) {
            BigInteger e = signature.odd("e", profile.exponentBits());
            require(!e.equals(keyExponent), "e", "is E");
            BigInteger z = signature.positiveBelow("z", n);
            BigInteger w = signature.positiveBelow("w", n);
            require(z.modPow(e, n).equals(target(vk, w)), "sigma", "does not sign the key");
        }

        private BigInteger hash(String label, byte[] field) {
            return Mgf.integer(profile.digestLength(), label, field);
        }
    }
}
