package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** RSA and RSA2: the chameleon hash {@code C = U1^m · U2^s · r^E}, with one trapdoor or two. */
record RsaCommitments(Profile profile, int trapdoors) implements OneTimeScheme {
    @Override
    public int signatureLength() {
        return profile.modulusLength() + (trapdoors - 1) * profile.exponentLength();
    }

    @Override
    public SchemeSigner generate(Keeper keeper) {
        BigInteger e = Numbers.randomPrime(profile.exponentBits());
        return new Trapdoors(keeper, keeper.newModulus(profile.modulusBits(), e), e);
    }

    @Override
    public Verifier read(FixedFields publicKey, FixedFields vk) {
        BigInteger n = publicKey.odd("the second N", profile.modulusBits());
        BigInteger e = publicKey.odd("the second E", profile.exponentBits());
        BigInteger u1 = publicKey.unit("U1", n);
        BigInteger u2 = trapdoors == 2 ? publicKey.unit("U2", n) : ONE;
        BigInteger commitment = vk.unit("C", n);
        return (m, signature) -> {
            BigInteger r = signature.positiveBelow("r", n);
            BigInteger s = trapdoors == 2 ? signature.below("s", e) : ZERO;
            BigInteger opened =
                    u1.modPow(new BigInteger(1, m), n).multiply(u2.modPow(s, n)).multiply(r.modPow(e, n));
            require(opened.mod(n).equals(commitment), "pi", "does not open the commitment");
        };
    }

    private final class Trapdoors implements SchemeSigner {
        private final Keeper keeper;
        private final BigInteger n;
        private final BigInteger e;
        /** {@code 1/u1} and {@code 1/u2}. Drawing these in place of the trapdoors leaves no secret to invert. */
        private final List<byte[]> inverses = new ArrayList<>();

        private final byte[] publicKey;

        Trapdoors(Keeper keeper, BigInteger n, BigInteger e) {
            this.keeper = keeper;
            this.n = n;
            this.e = e;
            List<byte[]> fields = new ArrayList<>(List.of(Numbers.bytes(n), Numbers.bytes(e)));
            for (int i = 0; i < trapdoors; i++) {
                Commitment inverse = commit();
                inverses.add(inverse.secret);
                fields.add(Numbers.residue(new BigInteger(1, inverse.value).modInverse(n), n));
            }
            this.publicKey = Mgf.enc(fields.toArray(byte[][]::new));
        }

        @Override
        public byte[] publicKey() {
            return publicKey;
        }

        /** {@code k} is a unit just when its power is, and the power is public. */
        @Override
        public Commitment commit() {
            while (true) {
                byte[] k = keeper.draw(n);
                byte[] power = keeper.rsaPower(k, e, n);
                if (Numbers.isUnitOtherThanOne(new BigInteger(1, power), n)) {
                    return new Commitment(k, power);
                }
            }
        }

        /** {@code r = k · u1^(-m) · u2^(-s)}. */
        @Override
        public byte[] open(byte[] k, byte[] m) {
            byte[] s = trapdoors == 1 ? new byte[0] : Secrets.below(e);
            return FixedFields.join(keeper.rsaOpen(k, inverses, m, s, n), s);
        }

        @Override
        public void erase() {
            inverses.forEach(Secrets::erase);
        }
    }
}
