package dev.sporf.verifier.internal.confidential;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;

/** The arithmetic is the JDK's. The order of the bytes is ours. */
class SnpSignatureTest {
    private static final ECNamedDomainParameters P384 = ECNamedDomainParameters.lookup(SECObjectIdentifiers.secp384r1);

    @Test
    void aReportGetsBouncyCastlesVerdictAtTheEndsOfRAndS() throws Exception {
        BigInteger n = P384.getN();
        BigInteger secret = new BigInteger(383, new Random(384));
        ECPublicKeyParameters point = new ECPublicKeyParameters(P384.getG().multiply(secret), P384);
        PublicKey key = KeyFactory.getInstance("EC")
                .generatePublic(new X509EncodedKeySpec(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(point)
                        .getEncoded()));
        ByteBuffer report = ByteBuffer.allocate(SnpReport.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, 2)
                .putInt(0x34, 1);
        byte[] digest = MessageDigest.getInstance("SHA-384").digest(Arrays.copyOf(report.array(), 0x2A0));
        ECDSASigner ecdsa = new ECDSASigner(new HMacDSAKCalculator(new SHA384Digest()));
        ecdsa.init(true, new ECPrivateKeyParameters(secret, P384));
        BigInteger[] good = ecdsa.generateSignature(digest);
        ecdsa.init(false, point);

        for (BigInteger r : List.of(good[0], ZERO, n.subtract(ONE), n)) {
            for (BigInteger s : List.of(good[1], n.subtract(good[1]), ZERO, n.subtract(ONE), n)) {
                report.put(0x2A0, littleEndian(r)).put(0x2E8, littleEndian(s));
                assertThat(new SnpReport(report.array()).isSignedBy(key))
                        .as("r = %x, s = %x", r, s)
                        .isEqualTo(ecdsa.verifySignature(digest, r, s));
            }
        }
    }

    private static byte[] littleEndian(BigInteger value) {
        return Arrays.reverse(BigIntegers.asUnsignedByteArray(48, value));
    }
}
