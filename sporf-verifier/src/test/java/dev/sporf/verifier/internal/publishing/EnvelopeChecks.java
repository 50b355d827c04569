package dev.sporf.verifier.internal.publishing;

import static dev.sporf.verifier.internal.publishing.Envelopes.handover;
import static dev.sporf.verifier.internal.publishing.Envelopes.policy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** What must hold of any input, for the fuzzer and the property tests. */
public final class EnvelopeChecks {
    private static final Publishers PIN = Envelopes.pin("A");
    private static final List<PolicyEnvelope> SIGNED =
            List.of(policy(1, "A"), policy(5, "BC", handover(5, "A", "BC/2", "ABC")));

    private EnvelopeChecks() {}

    public static List<byte[]> seeds() {
        return SIGNED.stream().map(PolicyEnvelope::write).toList();
    }

    /** Whether it opens. If it parses it survives being written, and if it opens it is what was signed. */
    public static boolean check(byte[] input) {
        PolicyEnvelope read;
        try {
            read = PolicyEnvelope.read(input);
        } catch (MalformedException e) {
            return false;
        }
        assertThat(PolicyEnvelope.read(read.write())).isEqualTo(read);
        try {
            SignedPolicy.open(read, PIN);
        } catch (RefusedPolicyException e) {
            return false;
        }
        assertThat(SIGNED)
                .map(PolicyEnvelope::envelope)
                .map(Envelope::payload)
                .contains(read.envelope().payload());
        return true;
    }

    public static List<byte[]> keySeeds() {
        return Stream.of(Envelopes.key('A').pem(), PIN.keys().get(0).pem())
                .map(pem -> pem.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    /** Whether it is a file of keys, which then survive being written. */
    public static boolean checkKeys(byte[] input) {
        try {
            String text = SavedText.decode(input);
            if (text.contains("PRIVATE")) {
                P256PrivateKey key = P256PrivateKey.parse(text);
                assertThat(P256PrivateKey.parse(key.pem()).publicKey()).isEqualTo(key.publicKey());
            } else {
                P256PublicKey.parseAll(text)
                        .forEach(key ->
                                assertThat(P256PublicKey.parse(key.pem())).isEqualTo(key));
            }
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }
}
