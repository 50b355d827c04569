package dev.sporf.verifier.internal.ecdsa;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * Signatures that force the edges of {@code R = u1·G + u2·Q}, which no hash would reach. Each is made backwards: from
 * the scalars that the verifier is to meet, to the digest or the key that leads there.
 */
final class Edges {
    enum Kind {
        VALID,
        /** Valid, but a table meets a doubling, infinity, or an x that is not below n. */
        EXCEPTIONAL,
        INVALID
    }

    record Case(String name, Kind kind, ECPoint key, BigInteger e, BigInteger r, BigInteger s) {
        Case invalid(String how, BigInteger e, BigInteger r, BigInteger s) {
            return new Case(name + ", but " + how, Kind.INVALID, key, e, r, s);
        }
    }

    private static final int LAST_ROW = 255 / KeyTable.KEY_WINDOW;

    private final ECDomainParameters curve;
    private final BigInteger n;
    private final Random random;
    private final BigInteger secret;
    private final ECPoint key;
    private final List<Case> cases = new ArrayList<>();

    Edges(ECDomainParameters curve, long seed) {
        this.curve = curve;
        this.n = curve.getN();
        this.random = new Random(seed);
        this.secret = scalar();
        this.key = times(secret);
        scalars();
        digests();
        rangeOfS();
        rangeOfR();
        relatedTerms();
        for (int place : new int[] {0, 1 + random.nextInt(LAST_ROW - 1), LAST_ROW}) {
            for (BigInteger sign : List.of(ONE, ONE.negate())) {
                partialSumOfTable(place, sign);
                partialSumOfChain(KeyTable.KEY_WINDOW * place + 1, sign);
            }
        }
    }

    List<Case> cases() {
        return cases;
    }

    boolean bouncyCastleAccepts(Case signed) {
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(false, new ECPublicKeyParameters(signed.key, curve));
        return ecdsa.verifySignature(bytes(signed.e), signed.r, signed.s);
    }

    byte[] bytes(BigInteger value) {
        return BigIntegers.asUnsignedByteArray(n.bitLength() / Byte.SIZE, value);
    }

    private void scalars() {
        Case plain = add("random scalars", Kind.VALID, key, scalar(), scalar());
        cases.add(plain.invalid("another digest", plain.e.flipBit(random.nextInt(255)), plain.r, plain.s));
        cases.add(plain.invalid("r and s swapped", plain.e, plain.s, plain.r));
        cases.add(new Case("the other s", Kind.VALID, key, plain.e, plain.r, n.subtract(plain.s)));
        for (BigInteger u : List.of(ONE, n.subtract(ONE), ONE.shiftLeft(255))) {
            add("u1 = " + u, Kind.VALID, key, u, scalar());
            add("u2 = " + u, Kind.VALID, key, scalar(), u);
        }
    }

    private void digests() {
        Case zero = add("u1 = 0", Kind.VALID, key, ZERO, scalar());
        cases.add(new Case("e = n", Kind.VALID, key, n, zero.r, zero.s));
        cases.add(sign("the largest e", ONE.shiftLeft(n.bitLength()).subtract(ONE)));
        cases.add(zero.invalid("all is zero", ZERO, ZERO, ZERO));
        cases.add(zero.invalid("r = 0", ZERO, ZERO, zero.s));
        cases.add(zero.invalid("r = n", ZERO, n, zero.s));
    }

    private void rangeOfS() {
        for (BigInteger s : List.of(n.subtract(ONE), ONE)) {
            BigInteger k = scalar();
            BigInteger r = x(times(k));
            BigInteger e = s.multiply(k).subtract(r.multiply(secret)).mod(n);
            cases.add(new Case("s = " + s, Kind.VALID, key, e, r, s));
        }
        Case one = cases.get(cases.size() - 1);
        for (BigInteger s : List.of(ZERO, n, n.add(ONE))) {
            cases.add(one.invalid("s = " + s, one.e, one.r, s));
        }
    }

    private void rangeOfR() {
        reach("the largest r", Kind.VALID, pointFrom(n.subtract(ONE), -1));
        ECPoint low = pointFrom(ONE, 1);
        Case least = reach("the least r", Kind.VALID, low);
        cases.add(least.invalid("n is added to r", least.e, least.r.add(n), least.s));
        BigInteger p = curve.getCurve().getField().getCharacteristic();
        cases.add(reach("r + n = R.x + p", Kind.INVALID, low, least.r.add(p).subtract(n)));
        for (ECPoint high : List.of(pointFrom(n.add(ONE), 1), pointFrom(p.subtract(ONE), -1))) {
            Case reduced = reach("R.x > n", Kind.EXCEPTIONAL, high);
            cases.add(reduced.invalid("r = R.x", reduced.e, reduced.r.add(n), reduced.s));
        }
    }

    private void relatedTerms() {
        BigInteger u2 = scalar();
        add("u1 G = u2 Q", Kind.VALID, key, u2.multiply(secret).mod(n), u2);
        add("Q = G", Kind.VALID, curve.getG(), scalar(), scalar());
        add("Q = -G", Kind.VALID, curve.getG().negate(), scalar(), scalar());
        BigInteger opposite = u2.multiply(secret).negate().mod(n);
        for (BigInteger r : List.of(ONE, scalar(), x(times(opposite)))) {
            cases.add(meeting("u1 G = -u2 Q", Kind.INVALID, key, opposite, u2, r));
        }
    }

    /** A table adds all of {@code u1·G}, and then a point for each digit of {@code u2}. Here one is ± the sum so far. */
    private void partialSumOfTable(int place, BigInteger sign) {
        // Its digits are small, so that none carries.
        BigInteger u2 = ZERO;
        for (int row = 0; row <= LAST_ROW; row++) {
            u2 = u2.shiftLeft(KeyTable.KEY_WINDOW).add(BigInteger.valueOf(1 + random.nextInt(7)));
        }
        int bit = place * KeyTable.KEY_WINDOW;
        BigInteger before = u2.mod(ONE.shiftLeft(bit));
        BigInteger next = u2.mod(ONE.shiftLeft(bit + KeyTable.KEY_WINDOW)).subtract(before);
        BigInteger u1 = sign.multiply(next).subtract(before).multiply(secret).mod(n);
        String name = "row " + place + " adds " + sign + " times the sum";
        cases.add(meeting(name + ", with any r", Kind.INVALID, key, u1, u2, scalar()));
        if (!u1.add(u2.multiply(secret)).mod(n).equals(ZERO)) {
            add(name, Kind.EXCEPTIONAL, key, u1, u2);
        }
    }

    /** sporf.js doubles for each bit from the top, and adds G, Q or both. Here it adds Q, which is ± the sum so far. */
    private void partialSumOfChain(int bit, BigInteger sign) {
        BigInteger u1 = scalar().clearBit(bit).setBit(255).setBit(0);
        BigInteger u2 = scalar().setBit(bit);
        BigInteger ofG = u1.shiftRight(bit);
        BigInteger ofQ = u2.shiftRight(bit).subtract(ONE);
        BigInteger d = ofG.multiply(sign.subtract(ofQ).modInverse(n)).mod(n);
        add("bit " + bit + " adds " + sign + " times the sum", Kind.VALID, times(d), u1, u2);
    }

    private Case add(String name, Kind kind, ECPoint q, BigInteger u1, BigInteger u2) {
        Case signed = meeting(name, kind, q, u1, u2, x(times(u1).add(q.multiply(u2))));
        cases.add(signed);
        return signed;
    }

    private Case reach(String name, Kind kind, ECPoint point) {
        Case signed = reach(name, kind, point, x(point));
        cases.add(signed);
        return signed;
    }

    /** Solves for the key under which the sum is this point. */
    private Case reach(String name, Kind kind, ECPoint point, BigInteger r) {
        BigInteger u1 = scalar();
        BigInteger u2 = scalar();
        ECPoint q = point.subtract(times(u1)).multiply(u2.modInverse(n)).normalize();
        return meeting(name, kind, q, u1, u2, r);
    }

    private Case meeting(String name, Kind kind, ECPoint q, BigInteger u1, BigInteger u2, BigInteger r) {
        BigInteger s = r.multiply(u2.modInverse(n)).mod(n);
        return new Case(name, kind, q, u1.multiply(s).mod(n), r, s);
    }

    Case sign(String name, BigInteger e) {
        BigInteger k = scalar();
        BigInteger r = x(times(k));
        return new Case(
                name,
                Kind.VALID,
                key,
                e,
                r,
                k.modInverse(n).multiply(e.add(r.multiply(secret))).mod(n));
    }

    /** The first point that a walk along the x axis meets. */
    private ECPoint pointFrom(BigInteger start, int step) {
        BigInteger x = Stream.iterate(start, each -> each.add(BigInteger.valueOf(step)))
                .filter(this::isX)
                .findFirst()
                .orElseThrow();
        return curve.getCurve().decodePoint(Arrays.prepend(bytes(x), (byte) 2));
    }

    private boolean isX(BigInteger x) {
        BigInteger p = curve.getCurve().getField().getCharacteristic();
        BigInteger square = x.pow(3)
                .subtract(x.multiply(BigInteger.valueOf(3)))
                .add(curve.getCurve().getB().toBigInteger());
        return square.modPow(p.divide(TWO), p).equals(ONE);
    }

    private BigInteger x(ECPoint point) {
        return point.normalize().getAffineXCoord().toBigInteger().mod(n);
    }

    private ECPoint times(BigInteger scalar) {
        return curve.getG().multiply(scalar).normalize();
    }

    private BigInteger scalar() {
        return new BigInteger(n.bitLength() + 64, random).mod(n);
    }
}
