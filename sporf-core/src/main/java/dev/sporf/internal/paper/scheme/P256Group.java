package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;

import java.math.BigInteger;
import java.util.List;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECAlgorithms;
import org.bouncycastle.math.ec.ECPoint;

/** The default profile's group. */
final class P256Group implements Group<ECPoint> {
    static final X9ECParameters CURVE = CustomNamedCurves.getByName("secp256r1");
    static final int POINT_LENGTH = 65;

    private static final BigInteger FIELD_PRIME = CURVE.getCurve().getField().getCharacteristic();
    private static final int UNCOMPRESSED = 4;

    @Override
    public BigInteger order() {
        return CURVE.getN();
    }

    @Override
    public ECPoint generator() {
        return CURVE.getG();
    }

    /** Infinity has no uncompressed form, and the cofactor is 1. */
    @Override
    public ECPoint read(FixedFields fields, String name) {
        FixedFields encoded = FixedFields.joined(fields.bytes(name, POINT_LENGTH));
        require(encoded.bytes(name, 1)[0] == UNCOMPRESSED, name, "is not an uncompressed point");
        BigInteger x = encoded.below(name + ".x", FIELD_PRIME);
        BigInteger y = encoded.below(name + ".y", FIELD_PRIME);
        ECPoint point = CURVE.getCurve().createPoint(x, y);
        require(point.isValid(), name, "is not on the curve");
        return point;
    }

    @Override
    public byte[] timesGenerator(byte[] k, Keeper keeper) {
        return keeper.dlPoint(k);
    }

    @Override
    public ECPoint sum(List<ECPoint> elements, List<BigInteger> scalars) {
        return ECAlgorithms.sumOfMultiplies(elements.toArray(ECPoint[]::new), scalars.toArray(BigInteger[]::new));
    }
}
