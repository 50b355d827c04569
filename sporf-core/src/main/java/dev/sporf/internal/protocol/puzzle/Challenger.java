package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Mgf;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.concurrent.ThreadLocalRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Makes challenges and knows them again, from a secret alone. */
public final class Challenger {
    private static final String HMAC = "HmacSHA256";

    private final Mac keyed;

    public Challenger(byte[] secret) {
        try {
            keyed = Mac.getInstance(HMAC);
            keyed.init(new SecretKeySpec(Sha256.of(secret).bytes(), HMAC));
            keyed.update(new byte[0]); // Hashes the inner pad now, for every copy.
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + HMAC, e);
        }
    }

    /** What a challenge is tied to. The last two are null if the request has none, or if it is safe to repeat. */
    public static byte[] clientId(PuzzleTarget target, @Nullable String nonce, @Nullable String contentDigest) {
        return Mgf.enc(
                target.encode(),
                PuzzleTarget.wire(nonce == null ? "" : nonce),
                PuzzleTarget.wire(contentDigest == null ? "" : contentDigest));
    }

    public Challenge issue(byte[] clientId, long expiry, int bits) {
        // The nonce only keeps challenges apart. It is the tag that nobody can foresee.
        ThreadLocalRandom random = ThreadLocalRandom.current();
        byte[] nonce = ByteBuffer.allocate(Challenge.NONCE_LENGTH)
                .putLong(random.nextLong())
                .putLong(random.nextLong())
                .array();
        return new Challenge(Bytes.of(nonce), expiry, bits, 0, Bytes.of(tag(clientId, nonce, expiry, bits, 0)));
    }

    public boolean issued(Challenge challenge, byte[] clientId) {
        byte[] tag =
                tag(clientId, challenge.nonce().toArray(), challenge.expiry(), challenge.bits(), challenge.slack());
        return MessageDigest.isEqual(tag, challenge.tag().toArray());
    }

    private byte[] tag(byte[] clientId, byte[] nonce, long expiry, int bits, long slack) {
        try {
            Mac mac = (Mac) keyed.clone();
            return mac.doFinal(Mgf.enc(clientId, nonce, Enc.u64(expiry), new byte[] {(byte) bits}, Enc.u64(slack)));
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("This provider's " + HMAC + " cannot be cloned", e);
        }
    }
}
