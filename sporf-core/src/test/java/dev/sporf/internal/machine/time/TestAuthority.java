package dev.sporf.internal.machine.time;

import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.testing.TestQuoter;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** An authority whose clocks, TPM and log a test moves by hand. */
final class TestAuthority extends Clock {
    final TestQuoter quoter = new TestQuoter();
    final ApplicationLog log = new ApplicationLog();
    final AtomicLong millis = new AtomicLong(1_800_000_000_000L);
    final AtomicLong nanos = new AtomicLong();
    volatile TimeAuthority authority;

    TestAuthority() {
        log.measure("first", new byte[0]);
        restart();
    }

    void restart() {
        authority = new TimeAuthority(new Attester(quoter, log, null), true, this, nanos::get);
    }

    void advance(long byMillis) {
        millis.addAndGet(byMillis);
        nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(byMillis));
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis.get());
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
