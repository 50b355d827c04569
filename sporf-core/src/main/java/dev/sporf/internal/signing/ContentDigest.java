package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.DigestField;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the bytes of a request's body against its {@code Content-Digest} (RFC 9530), or its lack of one. */
public final class ContentDigest {
    private static final Map<String, String> ALGORITHMS = Map.of("sha-256", "SHA-256", "sha-512", "SHA-512");

    private record Claim(MessageDigest digest, Bytes expected) {}

    private final List<Claim> claims;
    private final boolean absent;
    private boolean sawBytes;

    private ContentDigest(List<Claim> claims, boolean absent) {
        this.claims = claims;
        this.absent = absent;
    }

    /** Never throws: a bad field matters only if the route turns out to be signed. */
    public static ContentDigest of(@Nullable String field) {
        return new ContentDigest(field == null ? List.of() : claims(field), field == null);
    }

    public void update(ByteBuffer bytes) {
        sawBytes |= bytes.hasRemaining();
        for (Claim claim : claims) {
            claim.digest().update(bytes.duplicate());
        }
    }

    /** Whether the request is refused whatever the rest of its body is. */
    public boolean isHopeless() {
        return absent ? sawBytes : claims.isEmpty();
    }

    public void check() {
        if (isHopeless()) {
            throw new BadRequestException(
                    400,
                    absent
                            ? "A request with Sporf-Nonce and a body needs a Content-Digest."
                            : "Content-Digest must hold a sha-256 or sha-512 digest, as in sha-256=:<base64>:.");
        }
        for (Claim claim : claims) {
            if (!Bytes.of(claim.digest().digest()).equals(claim.expected())) {
                throw new BadRequestException(400, "Content-Digest does not match the request's body.");
            }
        }
    }

    private static List<Claim> claims(String field) {
        List<Claim> claims = new ArrayList<>();
        try {
            for (Map.Entry<String, Bytes> stated : DigestField.parse(field).entrySet()) {
                String algorithm = ALGORITHMS.get(stated.getKey());
                if (algorithm != null) {
                    claims.add(new Claim(MessageDigest.getInstance(algorithm), stated.getValue()));
                }
            }
            return claims;
        } catch (MalformedException | NoSuchAlgorithmException e) {
            return List.of();
        }
    }
}
