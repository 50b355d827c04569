package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;

import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** DL and DL2: the chameleon hash {@code C = mG + r·Y1 + s·Y2}, with one trapdoor or two. */
record DlCommitments<E>(Group<E> group, int trapdoors) implements OneTimeScheme {
    private static final List<String> OPENINGS = List.of("r", "s");

    @Override
    public int signatureLength() {
        return trapdoors * Numbers.length(group.order());
    }

    @Override
    public SchemeSigner generate(Keeper keeper) {
        return new Trapdoors(keeper);
    }

    @Override
    public Verifier read(FixedFields publicKey, FixedFields vk) {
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

    private final class Trapdoors implements SchemeSigner {
        private final Scalars scalars = new Scalars(group.order());
        private final Keeper keeper;
        /** {@code 1/x1} and {@code x2}. Drawing the first in place of {@code x1} leaves the on-line step no inversion. */
        private final List<byte[]> secrets = new ArrayList<>();

        private final byte[] publicKey;

        Trapdoors(Keeper keeper) {
            this.keeper = keeper;
            secrets.add(keeper.draw(group.order()));
            byte[] x1 = keeper.invert(secrets.get(0), scalars);
            List<byte[]> fields = new ArrayList<>(List.of(group.timesGenerator(x1, keeper)));
            Secrets.erase(x1);
            if (trapdoors == 2) {
                Commitment second = commit();
                secrets.add(second.secret);
                fields.add(second.value);
            }
            this.publicKey = Mgf.enc(fields.toArray(byte[][]::new));
        }

        @Override
        public byte[] publicKey() {
            return publicKey;
        }

        @Override
        public Commitment commit() {
            byte[] k = keeper.draw(group.order());
            return new Commitment(k, group.timesGenerator(k, keeper));
        }

        /** {@code r = (k - m - s·x2)/x1}. */
        @Override
        public byte[] open(byte[] k, byte[] m) {
            byte[] s = trapdoors == 1 ? new byte[0] : Secrets.below(group.order());
            return FixedFields.join(keeper.dlOpen(k, secrets, m, s, scalars), s);
        }

        @Override
        public void erase() {
            secrets.forEach(Secrets::erase);
        }
    }
}
