package dev.sporf.internal.protocol.enrolment;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A credential, as TPM2_MakeCredential gives it. Only a TPM that holds both keys can get the secret out.
 *
 * @param role which attestation key it is bound to
 * @param endorsementKey the fingerprint of the key that it is encrypted to
 * @param integrity the HMAC over the encrypted secret and the attestation key's name
 * @param identity the encrypted secret
 * @param seed what the TPM derives the HMAC's and the cipher's keys from
 */
public record ActivationChallenge(Role role, Hash endorsementKey, Bytes integrity, Bytes identity, Bytes seed) {
    /** Under {@code /sporf/v1/}. */
    public static final String RESOURCE = "enrolment/activation";

    private static final int MAX_DIGEST_BYTES = 64;
    private static final int MAX_SEED_BYTES = 512;

    /** Reads a query, given the one value of each parameter or null. */
    public static ActivationChallenge read(Function<String, @Nullable String> query) {
        return new ActivationChallenge(
                parameter(query, "role", ActivationChallenge::parseRole),
                parameter(query, "ek", Hash::parse),
                parameter(query, "integrity", hex -> parseBytes(hex, MAX_DIGEST_BYTES)),
                parameter(query, "identity", hex -> parseBytes(hex, Short.BYTES + MAX_DIGEST_BYTES)),
                parameter(query, "seed", hex -> parseBytes(hex, MAX_SEED_BYTES)));
    }

    public String toQuery() {
        return "role=" + role + "&ek=" + endorsementKey + "&integrity=" + integrity.hex() + "&identity="
                + identity.hex() + "&seed=" + seed.hex();
    }

    private static <T> T parameter(Function<String, @Nullable String> query, String name, Function<String, T> parser) {
        String value = query.apply(name);
        if (value == null) {
            throw new MalformedException("the parameter \"" + name + "\" is missing");
        }
        try {
            return parser.apply(value);
        } catch (MalformedException e) {
            throw new MalformedException("the parameter \"" + name + "\": " + e.getMessage(), e);
        }
    }

    private static Role parseRole(String name) {
        return Role.find(name).orElseThrow(() -> new MalformedException("expected web or time"));
    }

    private static Bytes parseBytes(String hex, int maxBytes) {
        if (hex.isEmpty() || hex.length() > 2 * maxBytes) {
            throw new MalformedException("expected 1 to " + maxBytes + " bytes in hex");
        }
        return Bytes.of(Text.parseHex(hex, (hex.length() + 1) / 2));
    }
}
