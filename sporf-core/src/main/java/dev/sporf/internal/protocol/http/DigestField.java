package dev.sporf.internal.protocol.http;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads {@code Content-Digest} (RFC 9530) and {@code Unencoded-Digest}, which has the same form. */
public final class DigestField {
    public static final String SHA_256 = "sha-256";
    public static final String SHA_512 = "sha-512";

    private DigestField() {}

    /**
     * The digests by algorithm, in the field's order.
     *
     * @throws MalformedException unless the field is a dictionary of byte sequences
     */
    public static Map<String, Bytes> parse(String fieldValue) {
        Map<String, Bytes> digests = new LinkedHashMap<>();
        StructuredFields.parseDictionary(fieldValue)
                .forEach((algorithm, member) -> digests.put(algorithm, bytesOf(algorithm, member)));
        return Collections.unmodifiableMap(digests);
    }

    /**
     * The SHA-256 digest; empty if there is none, or it has another length and so matches no body.
     *
     * @throws MalformedException if the field does not parse, or that member is not a byte sequence
     */
    public static Optional<Hash> sha256(String fieldValue) {
        return Optional.ofNullable(StructuredFields.parseDictionary(fieldValue).get(SHA_256))
                .map(member -> bytesOf(SHA_256, member))
                .filter(digest -> digest.length() == Sha256.LENGTH)
                .map(digest -> Hash.of(digest.toArray()));
    }

    private static Bytes bytesOf(String algorithm, Member member) {
        if (member instanceof Member.Item item && item.value() instanceof BareItem.BytesValue bytes) {
            return bytes.value();
        }
        throw new MalformedException("expected base64 between colons as the " + Text.printable(algorithm) + " digest");
    }
}
