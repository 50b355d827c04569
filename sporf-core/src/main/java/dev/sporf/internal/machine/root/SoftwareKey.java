package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;

/** A P-256 key in memory that writes quotes as a TPM does. It says whatever it is told to. */
public final class SoftwareKey {
    private static final int ALG_SHA256 = 0x000B;
    private static final int ALG_ECDSA = 0x0018;

    private final ECPrivateKeyParameters secret;
    private final ECPoint point;
    private final Bytes publicKey;
    private final long bornNanos = System.nanoTime();

    private SoftwareKey(BigInteger scalar) {
        this.secret = new ECPrivateKeyParameters(scalar, P256.DOMAIN);
        this.point = new FixedPointCombMultiplier()
                .multiply(P256.DOMAIN.getG(), scalar)
                .normalize();
        this.publicKey = P256.subjectPublicKeyInfo(
                point.getXCoord().toBigInteger(), point.getYCoord().toBigInteger());
    }

    public static SoftwareKey generate() {
        BigInteger largest = P256.DOMAIN.getN().subtract(BigInteger.ONE);
        return new SoftwareKey(BigIntegers.createRandomInRange(BigInteger.ONE, largest, new SecureRandom()));
    }

    static SoftwareKey fromPkcs8(byte[] der) throws IOException {
        PrivateKeyInfo info = PrivateKeyInfo.getInstance(der);
        if (!(PrivateKeyFactory.createKey(info) instanceof ECPrivateKeyParameters secret)
                || !secret.getParameters().equals(P256.DOMAIN)) {
            throw new IOException("it is not a P-256 key");
        }
        SoftwareKey key = new SoftwareKey(secret.getD());
        // Nearly any 32 bytes are a key, so only the public half shows that one of them has changed.
        ASN1BitString stated = ECPrivateKey.getInstance(info.parsePrivateKey()).getPublicKey();
        if (stated != null
                && !P256.DOMAIN.getCurve().decodePoint(stated.getOctets()).equals(key.point)) {
            throw new IOException("its two halves do not match");
        }
        return key;
    }

    byte[] toPkcs8() throws IOException {
        return PrivateKeyInfoFactory.createPrivateKeyInfo(secret).getEncoded(ASN1Encoding.DER);
    }

    /** The DER SubjectPublicKeyInfo. */
    public Bytes publicKey() {
        return publicKey;
    }

    public Quote quote(Hash qualifyingData, SortedMap<Integer, Hash> pcrs, long resetCount, long restartCount) {
        byte[] name = new Encoder()
                .u16(ALG_SHA256)
                .hash(Sha256.of(publicKey.toArray()))
                .toArray();
        long clock = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - bornNanos);
        QuoteInfo info = new QuoteInfo(
                Bytes.of(name),
                Bytes.of(qualifyingData.bytes()),
                clock,
                resetCount,
                restartCount,
                /* safe= */ false,
                /* firmwareVersion= */ 0,
                new TreeSet<>(pcrs.keySet()),
                QuoteInfo.digestOf(pcrs));
        Bytes attest = info.encode();
        return new Quote(attest, sign(attest), pcrs);
    }

    /** A TPMT_SIGNATURE over these bytes. */
    public Bytes sign(Bytes attest) {
        ECDSASigner signer = new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest()));
        signer.init(true, secret);
        Encoder signature = new Encoder().u16(ALG_ECDSA).u16(ALG_SHA256);
        for (BigInteger half :
                signer.generateSignature(Sha256.of(attest.toArray()).bytes())) {
            signature.u16(P256.FIELD_BYTES).raw(BigIntegers.asUnsignedByteArray(P256.FIELD_BYTES, half));
        }
        return Bytes.of(signature.toArray());
    }
}
