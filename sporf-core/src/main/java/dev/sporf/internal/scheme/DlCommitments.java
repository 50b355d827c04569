package dev.sporf.internal.scheme;

import static dev.sporf.internal.scheme.Fields.require;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DL and DL2: the chameleon hash {@code C = mG + r·Y1 + s·Y2}, with one trapdoor or two. */
record DlCommitments<E>(Group<E> group, int trapdoors) implements OneTimeScheme {
    private static final List<String> OPENINGS = List.of("r", "s");

    @Override
    public int signatureLength() {
        return trapdoors * Numbers.length(group.order());
    }

    @Override
    public Signer generate(Arithmetic arithmetic) {
        return new Trapdoors(arithmetic);
    }

    @Override
    public Verifier read(Fields publicKey, Fields vk) {
        List<E> bases = new ArrayList<>(List.of(group.generator()));
        for (int i = 1; i <= trapdoors; i++) {
            bases.add(group.read(publicKey, "Y" + i));
        }
        E commitment = group.read(vk, "C");
        return (m, signature) -> {
            List<BigInteger> scalars = new ArrayList<>(List.of(new BigInteger(1, m)));
            for (String name : OPENINGS.subList(0, trapdoors)) {
                scalars.add(signature.below(name, group.order()));
            }
            require(commitment.equals(group.sum(bases, scalars)), "pi", "does not open the commitment");
        };
    }

    private final class Trapdoors implements Signer {
        private final Scalars scalars = new Scalars(group.order());
        private final Arithmetic arithmetic;
        private final byte[] publicKey;
        private final int[] x1Inverse;
        private final int @Nullable [] x2;

        Trapdoors(Arithmetic arithmetic) {
            this.arithmetic = arithmetic;
            Commitment first = draw(arithmetic);
            this.x1Inverse = scalars.inverseFactor(first.secret);
            Secrets.erase(first.secret);
            if (trapdoors == 1) {
                this.x2 = null;
                this.publicKey = Fields.enc(first.value);
            } else {
                Commitment second = draw(arithmetic);
                this.x2 = scalars.factor(second.secret);
                Secrets.erase(second.secret);
                this.publicKey = Fields.enc(first.value, second.value);
            }
        }

        @Override
        public byte[] publicKey() {
            return publicKey;
        }

        @Override
        public Commitment commit() {
            return draw(arithmetic);
        }

        /** {@code r = (k - m - s·x2)/x1}. It takes the place of {@code k}, so no copy of that is left. */
        @Override
        public byte[] open(byte[] k, byte[] m) {
            int[] r = scalars.read(k);
            scalars.subtract(r, scalars.read(m));
            byte[] s = x2 == null ? new byte[0] : subtractRandomMultiple(r, x2);
            scalars.multiply(r, x1Inverse);
            return Fields.join(scalars.write(r), s);
        }

        /** Returns {@code s}. */
        private byte[] subtractRandomMultiple(int[] r, int[] trapdoor) {
            byte[] s = Secrets.below(group.order());
            int[] product = scalars.read(s);
            scalars.multiply(product, trapdoor);
            scalars.subtract(r, product);
            Scalars.erase(product);
            return s;
        }

        @Override
        public void erase() {
            Scalars.erase(x1Inverse);
            if (x2 != null) {
                Scalars.erase(x2);
            }
        }
    }

    /** A secret scalar and its multiple of {@code G}: trapdoors and commitments are made alike. */
    private Commitment draw(Arithmetic arithmetic) {
        byte[] k = Secrets.positiveBelow(group.order());
        return new Commitment(k, group.timesGenerator(k, arithmetic));
    }
}
