package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The paper profile's group: 160 bits of order modulo a 1024-bit prime, derived from a seed so that it hides nothing. */
record PaperGroup(BigInteger prime, BigInteger order, BigInteger generator) implements Group<BigInteger> {
    private static final String SEED = "Sporf paper profile";

    /** Derived at first use. */
    private static final PaperGroup DERIVED = derive(SEED.getBytes(US_ASCII));

    static PaperGroup derived() {
        return DERIVED;
    }

    @Override
    public BigInteger read(FixedFields fields, String name) {
        BigInteger element = fields.positiveBelow(name, prime);
        require(!element.equals(ONE), name, "is the identity");
        require(element.modPow(order, prime).equals(ONE), name, "is not in the subgroup");
        return element;
    }

    @Override
    public byte[] timesGenerator(byte[] k, Keeper keeper) {
        return keeper.dlPower(k, this);
    }

    @Override
    public BigInteger sum(List<BigInteger> elements, List<BigInteger> scalars) {
        BigInteger product = ONE;
        for (int i = 0; i < elements.size(); i++) {
            product = product.multiply(elements.get(i).modPow(scalars.get(i), prime))
                    .mod(prime);
        }
        return product;
    }

    private static PaperGroup derive(byte[] seed) {
        BigInteger n = firstPrime(c -> Mgf.odd(Profile.PAPER.digestLength(), "order", seed, c));
        BigInteger p = firstPrime(c -> {
            BigInteger x = Mgf.odd(Profile.PAPER.modulusLength(), "prime", seed, c);
            return x.subtract(x.mod(n.shiftLeft(1))).add(ONE);
        });
        return new PaperGroup(p, n, TWO.modPow(p.subtract(ONE).divide(n), p));
    }

    /** Counts from zero, in four bytes. */
    private static BigInteger firstPrime(Function<byte[], BigInteger> candidate) {
        return IntStream.iterate(0, c -> c + 1)
                .mapToObj(c -> candidate.apply(new Encoder().u32(c).toArray()))
                .filter(Numbers::isPrime)
                .findFirst()
                .orElseThrow();
    }
}
