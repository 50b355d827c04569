package dev.sporf.internal.machine.time;

import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.KernelRandom;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a time server's answers become readings. Whether the server is to be trusted is for verifiers to
 * say; this only keeps out what none of them could accept. It holds to the key that it first met, so that nobody who
 * gets on the path later can move this machine's idea of the time.
 */
final class TimeFollower {
    private static final Duration STUCK_AFTER = TimeAuthority.PERIOD.multipliedBy(5);

    private record Server(AttestationKey key, boolean software) {}

    private final TimeRequests requests;
    private final LongSupplier nanoTime;
    private @Nullable LogMirror mirror;

    TimeFollower(TimeRequests requests, LongSupplier nanoTime) {
        this.requests = requests;
        this.nanoTime = nanoTime;
    }

    /** The reading that follows {@code last}, which is {@code last} itself until the server has a newer time. */
    TimeReading next(@Nullable TimeReading last) throws IOException {
        Server server =
                last == null ? identity() : new Server(AttestationKey.parse(last.attestationKey()), last.software());
        AttestedTime time = checked(requests.json("time"), server.key());
        if (last != null && time.unixMillis() == last.time().unixMillis()) {
            if (last.ageNanos(nanoTime.getAsLong()) > STUCK_AFTER.toNanos()) {
                throw new IOException("it keeps giving the same time");
            }
            return last;
        }
        if (last != null && time.unixMillis() < last.time().unixMillis()) {
            time = provenFresh(server.key());
        }
        long seenNanos = nanoTime.getAsLong();
        RunLogs logs = logsOf(time.attestation());
        return new TimeReading(time, seenNanos, server.key().encoded(), server.software(), logs);
    }

    private Server identity() throws IOException {
        JsonValue identity = requests.json("identity");
        return new Server(
                AttestationKey.parse(identity.get("attestationKey").base64()),
                identity.find("software").map(JsonValue::bool).orElse(false));
    }

    // An earlier time is a replay, or a clock that was set back. Only the second can answer a nonce.
    private AttestedTime provenFresh(AttestationKey key) throws IOException {
        Hash nonce = Hash.of(KernelRandom.bytes(Sha256.LENGTH));
        JsonValue answer = requests.json("time?nonce=" + nonce);
        AttestedTime time = checked(answer, key);
        if (answer.find("path").isEmpty()
                || !Inclusion.read(answer).proves(Leaves.nonce(nonce), time.size(), time.root())) {
            throw new IOException("it gave an earlier time than before, and could not show that it is new");
        }
        return time;
    }

    private static AttestedTime checked(JsonValue answer, AttestationKey key) throws IOException {
        AttestedTime time = AttestedTime.read(answer.get("time"));
        if (!time.attestation().machine().equals(key.machine())) {
            throw new IOException(
                    "it has another attestation key than at start-up; if it was replaced, restart this server");
        }
        try {
            key.verify(time.attestation().quote(), time.qualifyingData());
            return time;
        } catch (BadQuoteException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private RunLogs logsOf(Attestation attestation) throws IOException {
        if (mirror == null || !mirror.run().equals(attestation.run())) {
            mirror = new LogMirror(attestation.run(), requests);
        }
        return mirror.catchUp(attestation);
    }
}
