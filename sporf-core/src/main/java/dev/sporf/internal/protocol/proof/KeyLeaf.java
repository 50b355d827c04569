package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;

/**
 * A verification key as the tree holds it.
 *
 * @param notAfter the Unix second after which its signatures no longer count
 */
public record KeyLeaf(String id, String alg, Bytes publicKey, long notAfter) {
    /** The default scheme, by its name in RFC 9421's registry. */
    public static final String ECDSA_P256 = "ecdsa-p256-sha256";

    /** How far past its retirement a key's {@code notAfter} lies. */
    public static final long GRACE_SECONDS = 30;

    public Hash hash() {
        return Leaves.key(id, alg, publicKey, notAfter);
    }
}
