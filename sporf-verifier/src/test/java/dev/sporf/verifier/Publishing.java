package dev.sporf.verifier;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.verifier.internal.publishing.Envelopes;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A publisher, and its followers' clock. */
public final class Publishing extends Clock {
    public static final String PEM = Envelopes.key('A').publicKey().pem();

    public final List<String> warnings = new CopyOnWriteArrayList<>();

    private volatile Instant now;

    public Publishing(Instant now) {
        this.now = now;
    }

    /** The signers are as {@link Envelopes} names them. */
    public PolicyEnvelope sign(String policy, long sequence, Duration life, String signers, Envelope... handovers) {
        PolicyTerm term = new PolicyTerm(sequence, now, now.plus(life));
        Envelope unsigned = PolicyEnvelope.unsigned(term, policy, List.of()).envelope();
        return new PolicyEnvelope(Envelopes.signed(unsigned, signers), List.of(handovers));
    }

    public byte[] sign(String policy, long sequence) {
        return sign(policy, sequence, Duration.ofDays(1), "A").write();
    }

    /** It needs no pause between fetches. */
    public PublishedPolicy.Builder follower() {
        return PublishedPolicy.signedBy(PEM).clock(this).pause(Duration.ZERO).onWarning(warnings::add);
    }

    public void pass(long seconds) {
        now = now.plusSeconds(seconds);
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
