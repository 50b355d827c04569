package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;

/** The curve of Sporf's own attestation keys. */
final class P256 {
    static final ECNamedDomainParameters DOMAIN = ECNamedDomainParameters.lookup(X9ObjectIdentifiers.prime256v1);
    static final int FIELD_BYTES = 32;

    private P256() {}

    static Bytes subjectPublicKeyInfo(BigInteger x, BigInteger y) {
        ECPublicKeyParameters key = new ECPublicKeyParameters(DOMAIN.getCurve().createPoint(x, y), DOMAIN);
        try {
            return Bytes.of(
                    SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(key).getEncoded(ASN1Encoding.DER));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
