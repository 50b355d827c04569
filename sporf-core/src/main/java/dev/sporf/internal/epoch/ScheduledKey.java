package dev.sporf.internal.epoch;

import dev.sporf.internal.key.SigningKey;
import dev.sporf.internal.protocol.proof.KeyId;

/**
 * A key that is in the tree.
 *
 * @param retiresAtMillis the attested time at which it stops signing
 * @param parameters the signature parameters that never change for this key
 */
record ScheduledKey(KeyId id, SigningKey secret, long retiresAtMillis, String parameters) {
    static ScheduledKey of(KeyId id, String alg, SigningKey secret, long retiresAtMillis) {
        String parameters = ";keyid=\"" + id + "\";alg=\"" + alg + "\"";
        return new ScheduledKey(id, secret, retiresAtMillis, parameters);
    }
}
