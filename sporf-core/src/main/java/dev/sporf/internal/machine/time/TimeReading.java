package dev.sporf.internal.machine.time;

import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Standbys;
import dev.sporf.internal.protocol.wire.Bytes;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * An attested time, with what is needed to pass it on.
 *
 * @param nanoTime this process's monotonic clock when that time was read or first seen
 * @param attestationKey the time authority's DER SubjectPublicKeyInfo
 * @param software whether the authority says that this key is the software root's
 * @param logs the authority's logs, with at least the entries that the attestation counts
 */
public record TimeReading(AttestedTime time, long nanoTime, Bytes attestationKey, boolean software, RunLogs logs) {
    /** How long ago this time was current. */
    public long ageNanos(long nowNanos) {
        return nowNanos - nanoTime;
    }

    /** Attested time plus the monotonic clock. */
    public long unixMillisAt(long nowNanos) {
        return time.unixMillis() + TimeUnit.NANOSECONDS.toMillis(ageNanos(nowNanos));
    }

    /** All the servers but the one that gave this reading. */
    public Standbys standbysAmong(List<TimeServerState> all) {
        List<Standbys.Standby> others = all.stream()
                .flatMap(server -> server.reading().stream())
                .filter(reading -> !reading.attestationKey().equals(attestationKey))
                .map(reading -> new Standbys.Standby(reading.attestationKey(), reading.software(), reading.time()))
                .toList();
        return new Standbys(
                others,
                all.stream().filter(server -> server.reading().isEmpty()).count());
    }
}
