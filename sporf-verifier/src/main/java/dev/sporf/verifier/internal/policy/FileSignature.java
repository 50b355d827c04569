package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;

/**
 * The signature that the kernel copies from a file's {@code security.ima} attribute into its entry.
 *
 * <p>The template's name is not authenticated, so any third field is tried. A measured buffer cannot pose as a
 * signature, since its entry's digest is the buffer's own: it would have to sign its own hash.
 *
 * @param digest the entry's own
 */
record FileSignature(ASN1ObjectIdentifier hash, Bytes digest, Bytes value) {
    // The header: type, version, hash, four bytes of key id, and the value's big-endian length.
    private static final int HEADER_BYTES = 9;
    private static final byte DIGITAL_SIGNATURE = 3;
    private static final byte VERSION = 2;

    /** @param digests how an entry spells such a digest */
    private record Algorithm(ASN1ObjectIdentifier id, Pattern digests) {}

    /** By the kernel's number for each. */
    private static final Map<Integer, Algorithm> HASHES = Map.of(
            4, new Algorithm(NISTObjectIdentifiers.id_sha256, Pattern.compile("sha256:([0-9a-f]{64})")),
            5, new Algorithm(NISTObjectIdentifiers.id_sha384, Pattern.compile("sha384:([0-9a-f]{96})")),
            6, new Algorithm(NISTObjectIdentifiers.id_sha512, Pattern.compile("sha512:([0-9a-f]{128})")));

    /** Empty unless the third field of this entry, which is no violation, is a signature of a kind that counts. */
    static Optional<FileSignature> of(LogEntry entry) {
        byte[] field =
                entry.furtherFields().stream().findFirst().map(Bytes::toArray).orElse(new byte[0]);
        if (field.length < HEADER_BYTES || field[0] != DIGITAL_SIGNATURE || field[1] != VERSION) {
            return Optional.empty();
        }
        Algorithm hash = HASHES.get(Byte.toUnsignedInt(field[2]));
        int length = Short.toUnsignedInt(ByteBuffer.wrap(field).getShort(HEADER_BYTES - Short.BYTES));
        if (hash == null || length != field.length - HEADER_BYTES) {
            return Optional.empty();
        }
        Bytes value = Bytes.of(Arrays.copyOfRange(field, HEADER_BYTES, field.length));
        return digestOf(entry, hash).map(digest -> new FileSignature(hash.id(), digest, value));
    }

    /** The header's key id is no help: it comes from a certificate, which a policy does not hold. */
    boolean isByAny(List<FileSigner> signers) {
        return signers.stream()
                .map(signer -> SignerKey.parse(signer.publicKey()))
                .anyMatch(key -> key.verifies(hash, digest.toArray(), value.toArray()));
    }

    private static Optional<Bytes> digestOf(LogEntry entry, Algorithm hash) {
        Matcher spelt = hash.digests().matcher(entry.digest());
        if (!spelt.matches()) {
            return Optional.empty();
        }
        byte[] digest = HexFormat.of().parseHex(spelt.group(1));
        // The kernel lists zeros for a file that it could not read, and anyone can make an ECDSA signature of zero.
        return Arrays.equals(digest, new byte[digest.length]) ? Optional.empty() : Optional.of(Bytes.of(digest));
    }
}
