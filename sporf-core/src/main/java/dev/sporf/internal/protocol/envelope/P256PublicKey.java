package dev.sporf.internal.protocol.envelope;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.math.ec.ECPoint;
import org.jspecify.annotations.Nullable;

/** A publisher's or an issuer's public key. It has one encoding, so that it cannot count twice or slip a revocation. */
public final class P256PublicKey {
    static final ECDomainParameters CURVE = new ECDomainParameters(CustomNamedCurves.getByName("P-256"));

    /** A SubjectPublicKeyInfo that names P-256, up to the coordinates of an uncompressed point. */
    private static final byte[] HEAD =
            HexFormat.of().parseHex("3059301306072a8648ce3d020106082a8648ce3d03010703420004");

    private static final int COORDINATES = 64;
    private static final int MAX_SIGNATURE = 72;
    private static final String LABEL = "PUBLIC KEY";

    private final ECPublicKeyParameters key;
    private final Bytes encoded;
    private final Hash id;

    P256PublicKey(ECPoint point) {
        byte[] spki = Arrays.copyOf(HEAD, HEAD.length + COORDINATES);
        System.arraycopy(point.getEncoded(false), 1, spki, HEAD.length, COORDINATES);
        this.key = new ECPublicKeyParameters(point, CURVE);
        this.encoded = Bytes.of(spki);
        this.id = Sha256.of(spki);
    }

    /** Reads a DER SubjectPublicKeyInfo. */
    public static P256PublicKey of(Bytes spki) {
        byte[] der = spki.toArray();
        if (der.length != HEAD.length + COORDINATES || !Arrays.equals(der, 0, HEAD.length, HEAD, 0, HEAD.length)) {
            throw new MalformedException("expected a public key for ECDSA P-256, with its point uncompressed");
        }
        try {
            return new P256PublicKey(
                    CURVE.getCurve().decodePoint(Arrays.copyOfRange(der, HEAD.length - 1, der.length)));
        } catch (IllegalArgumentException e) {
            throw new MalformedException("the key is not a point on P-256", e);
        }
    }

    /** Reads one key: PEM, or the base64 inside it. */
    public static P256PublicKey parse(String text) {
        List<P256PublicKey> keys = parseAll(text);
        if (keys.size() > 1) {
            throw new MalformedException("expected one public key, but there are several");
        }
        return keys.get(0);
    }

    /** Reads one key or more, as from PEM files that were joined. */
    public static List<P256PublicKey> parseAll(String text) {
        if (text.isBlank()) {
            throw new MalformedException("the key is empty");
        }
        List<Pem> blocks = Pem.blocks(text);
        return (blocks.isEmpty() ? List.of(new Pem(LABEL, text)) : blocks)
                .stream().map(P256PublicKey::read).toList();
    }

    private static P256PublicKey read(Pem block) {
        if (!block.label().equals(LABEL)) {
            boolean secret = block.label().contains("PRIVATE") || block.label().equals("EC PARAMETERS");
            throw new MalformedException("expected a PUBLIC KEY, but found "
                    + (secret ? "a private key; publisher-key FILE --public prints its public half" : block.label()));
        }
        return of(Bytes.of(block.der()));
    }

    /** The hash of its encoding, by which envelopes and revocations name it. */
    public Hash id() {
        return id;
    }

    /** The DER SubjectPublicKeyInfo. */
    public Bytes encoded() {
        return encoded;
    }

    public String pem() {
        return Pem.write(LABEL, encoded.toArray());
    }

    boolean verifies(Hash digest, Bytes signature) {
        if (signature.length() > MAX_SIGNATURE) {
            return false;
        }
        BigInteger[] rs;
        try {
            rs = StandardDSAEncoding.INSTANCE.decode(CURVE.getN(), signature.toArray());
        } catch (IOException | RuntimeException notDer) {
            // Bouncy Castle reports a wrong shape with unchecked exceptions of many kinds.
            return false;
        }
        ECDSASigner ecdsa = new ECDSASigner();
        ecdsa.init(false, key);
        return ecdsa.verifySignature(digest.bytes(), rs[0], rs[1]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof P256PublicKey that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    /** Enough of its id to tell keys apart in a message. */
    @Override
    public String toString() {
        return id.hex().substring(0, 16);
    }
}
