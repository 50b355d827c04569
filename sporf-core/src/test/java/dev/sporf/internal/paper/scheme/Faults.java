package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** For each check of a scheme, a sample that fails it and passes those before it. */
final class Faults {
    private final Sample good;
    private final List<Fault> faults = new ArrayList<>();

    record Fault(String problem, Sample sample) {
        @Override
        public String toString() {
            return sample.name() + ": " + problem;
        }
    }

    private Faults(Sample good) {
        this.good = good;
    }

    static List<Fault> of(Sample good) {
        Faults all = new Faults(good);
        all.framing();
        all.manyTimes();
        switch (good.name().oneTime()) {
            case OTS -> all.flip("pi", "pi does not open the commitment");
            case DL -> all.dl(List.of("Y1", "C"), List.of("r"));
            case DL2 -> all.dl(List.of("Y1", "Y2", "C"), List.of("r", "s"));
            case RSA -> all.rsa(List.of("U1", "C"));
            case RSA2 -> all.rsa(List.of("U1", "U2", "C"));
        }
        return all.faults;
    }

    private void framing() {
        flip("scheme", "the scheme is another");
        flip("profile", "the profile is another");
        add("N has the wrong length", good.withKey(vk -> addToLength(vk, "N", 1)));
        add("C has the wrong length", good.withKey(vk -> addToLength(vk, "C", -1)));
        add("C is cut short", good.withKey(vk -> Arrays.copyOf(vk, vk.length - 1)));
        add("the public key is cut short", good.withKey(vk -> addToLength(vk, "public key", Integer.MIN_VALUE)));
        add("the public key is too long", good.withKey(this::padPublicKey));
        add("the verification key is too long", good.withKey(vk -> Arrays.copyOf(vk, vk.length + 1)));
        add("the signature is too long", good.withSignature(bytes -> Arrays.copyOf(bytes, bytes.length + 1)));
        String last = good.places().keySet().stream()
                .reduce((first, second) -> second)
                .orElseThrow();
        add(last + " is cut short", good.withSignature(bytes -> Arrays.copyOf(bytes, bytes.length - 1)));
    }

    private void manyTimes() {
        modulus("N");
        positiveBelow("z", good.get("N"));
        flip("z", "sigma does not sign the key");
        if (good.name().manyTimes() == SchemeName.ManyTimes.GHR) {
            unit("y", "N");
            flip("c", good.name().isPaperProfile() ? "c is not zero" : "sigma does not sign the key");
        } else {
            unit("h", "N");
            unit("x", "N");
            exponent("E");
            exponent("e");
            set("e", good.get("E"), "is E");
            positiveBelow("w", good.get("N"));
            flip("w", "sigma does not sign the key");
        }
    }

    private void dl(List<String> elements, List<String> scalars) {
        elements.forEach(good.name().isPaperProfile() ? this::subgroupElement : this::point);
        for (String scalar : scalars) {
            set(scalar, good.name().profile().group().order(), "is too large");
            flip(scalar, "pi does not open the commitment");
        }
    }

    private void rsa(List<String> units) {
        modulus("the second N");
        exponent("the second E");
        units.forEach(field -> unit(field, "the second N"));
        positiveBelow("r", good.get("the second N"));
        flip("r", "pi does not open the commitment");
        if (units.contains("U2")) {
            set("s", good.get("the second E"), "is too large");
            flip("s", "pi does not open the commitment");
        }
    }

    private void subgroupElement(String field) {
        BigInteger prime = PaperGroup.derived().prime();
        positiveBelow(field, prime);
        set(field, ONE, "is the identity");
        set(field, prime.subtract(good.get(field)), "is not in the subgroup");
    }

    private void point(String field) {
        BigInteger point = good.get(field);
        BigInteger prime = P256Group.CURVE.getCurve().getField().getCharacteristic();
        BigInteger x = point.shiftRight(256).clearBit(258);
        BigInteger y = point.mod(ONE.shiftLeft(256));
        set(field, ZERO, "is not an uncompressed point");
        // The hybrid form, which some libraries decode.
        set(field, point(y.testBit(0) ? 7 : 6, x, y), "is not an uncompressed point");
        add(field + ".x is too large", good.with(field, point(4, prime, y)));
        add(field + ".y is too large", good.with(field, point(4, x, prime)));
        set(field, point(4, ZERO, ZERO), "is not on the curve");
        flip(field, field + " is not on the curve");
    }

    private static BigInteger point(int form, BigInteger x, BigInteger y) {
        return BigInteger.valueOf(form).shiftLeft(256).or(x).shiftLeft(256).or(y);
    }

    private void modulus(String field) {
        BigInteger value = good.get(field);
        set(field, value.shiftRight(1).setBit(0), "has too few bits");
        set(field, value.clearBit(0), "is even");
    }

    private void exponent(String field) {
        modulus(field);
        set(field, good.get(field).shiftLeft(1).setBit(0), "has too many bits");
    }

    private void unit(String field, String modulus) {
        positiveBelow(field, good.get(modulus));
        set(field, ONE, "is one");
        // With an even number of bits, all set, a modulus is odd and a multiple of three: 2 is a unit and 3 is not.
        Sample sample =
                good.with(modulus, ONE.shiftLeft(good.get(modulus).bitLength()).subtract(ONE));
        for (String other : modulus.equals("N") ? List.of("y", "h", "x") : List.of("U1", "U2", "C")) {
            sample = good.places().containsKey(other) ? sample.with(other, TWO) : sample;
        }
        add(field + " is not a unit", sample.with(field, BigInteger.valueOf(3)));
    }

    private void positiveBelow(String field, BigInteger bound) {
        set(field, ZERO, "is zero");
        set(field, bound, "is too large");
    }

    private void set(String field, BigInteger value, String problem) {
        add(field + " " + problem, good.with(field, value));
    }

    private void flip(String field, String problem) {
        add(problem, good.with(field, good.get(field).flipBit(0)));
    }

    private void add(String problem, Sample sample) {
        faults.add(new Fault(problem, sample));
    }

    private byte[] addToLength(byte[] vk, String field, int amount) {
        ByteBuffer buffer = ByteBuffer.wrap(vk);
        int at = good.place(field).offset() - 4;
        return buffer.putInt(at, buffer.getInt(at) + amount).array();
    }

    private byte[] padPublicKey(byte[] vk) {
        int end = good.place("C").offset() - 4;
        byte[] padded = FixedFields.join(Arrays.copyOf(vk, end), new byte[1], Arrays.copyOfRange(vk, end, vk.length));
        return addToLength(padded, "public key", 1);
    }
}
