package dev.sporf.verifier.internal.publishing;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;

/** Signs with keys that are named by a letter, whose code is their scalar. */
public final class Envelopes {
    public static final String POLICY = "{\"version\":1,\"machines\":[],\"baselines\":{}}";

    private Envelopes() {}

    public static P256PrivateKey key(int letter) {
        return new P256PrivateKey(BigInteger.valueOf(letter));
    }

    /** From such as {@code A}, or {@code ABC/2}. */
    public static Publishers pin(String spelled) {
        String[] parts = (spelled + "/1").split("/", -1);
        return new Publishers(
                parts[0].chars().mapToObj(letter -> key(letter).publicKey()).toList(), Integer.parseInt(parts[1]));
    }

    public static Envelope signed(Envelope envelope, String signers) {
        Envelope signed = envelope;
        for (int letter : signers.chars().toArray()) {
            signed = signed.signedBy(key(letter));
        }
        return signed;
    }

    public static Envelope handover(long sequence, String from, String to, String signers) {
        return signed(new Handover(sequence, pin(from), pin(to)).unsigned(), signers);
    }

    /** One that expires at second 2000. */
    public static PolicyEnvelope policy(long sequence, String signers, Envelope... handovers) {
        return expiring(2000, sequence, signers, handovers);
    }

    static PolicyEnvelope expiring(long second, long sequence, String signers, Envelope... handovers) {
        PolicyTerm term = new PolicyTerm(sequence, Instant.ofEpochSecond(1000), Instant.ofEpochSecond(second));
        Envelope unsigned = PolicyEnvelope.unsigned(term, POLICY, List.of()).envelope();
        return new PolicyEnvelope(signed(unsigned, signers), List.of(handovers));
    }
}
