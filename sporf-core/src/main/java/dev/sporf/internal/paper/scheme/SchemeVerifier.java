package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Mgf;
import java.util.Optional;

/**
 * Checks both signatures against one verification key. That proves nothing unless a quote covers the whole of the key.
 */
public final class SchemeVerifier {
    private final SchemeName name;
    private final byte[] vk;
    private final ManyTimesScheme.Verifier manyTimes;
    private final OneTimeScheme.Verifier oneTime;

    /** Throws a {@link MalformedException} that says what is wrong with the key. */
    SchemeVerifier(SchemeName name, byte[] vk) {
        this.name = name;
        this.vk = vk;
        FixedFields fields = FixedFields.prefixed(vk);
        fields.expect("the scheme", name.scheme());
        fields.expect("the profile", name.profile().label());
        FixedFields publicKey = fields.nested("the public key");
        this.manyTimes = name.manyTimesScheme().read(publicKey);
        this.oneTime = name.oneTimeScheme().read(publicKey, fields);
        publicKey.end("the public key");
        fields.end("the verification key");
    }

    /** Empty if the key is malformed, has a value out of range, or names another scheme or profile. */
    public static Optional<SchemeVerifier> of(SchemeName name, Bytes verificationKey) {
        try {
            return Optional.of(new SchemeVerifier(name, verificationKey.toArray()));
        } catch (MalformedException e) {
            return Optional.empty();
        }
    }

    public boolean verifies(Hash baseHash, byte[] signature) {
        try {
            check(baseHash, signature);
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }

    /** Throws a {@link MalformedException} that says what is wrong with the signature. */
    void check(Hash baseHash, byte[] signature) {
        FixedFields fields = FixedFields.joined(signature);
        manyTimes.check(vk, fields);
        oneTime.check(message(name, vk, baseHash), fields);
        fields.end("the signature");
    }

    /** {@code m}. */
    static byte[] message(SchemeName name, byte[] vk, Hash document) {
        return Mgf.hash(name.profile().digestLength(), "msg", vk, document.bytes());
    }
}
