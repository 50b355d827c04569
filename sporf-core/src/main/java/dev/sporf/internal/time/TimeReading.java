package dev.sporf.internal.time;

import dev.sporf.internal.measurement.RunLogs;
import dev.sporf.internal.wire.Bytes;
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
}
