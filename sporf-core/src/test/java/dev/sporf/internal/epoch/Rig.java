package dev.sporf.internal.epoch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.machine.time.TimeSource;
import dev.sporf.internal.paper.stock.KeyStock;
import dev.sporf.internal.paper.stock.StockSettings;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.testing.TestQuoter;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The signing side on a clock that the test moves, with no thread of its own. */
final class Rig implements AutoCloseable {
    static final Instant START = Instant.ofEpochSecond(1_800_000_000);
    static final String LINES = "\"@status\": 200\n";

    final AtomicLong nanos = new AtomicLong();
    final AtomicLong wallClockSkewMillis = new AtomicLong();
    final TestSigns host = new TestSigns();
    final TestQuoter tpm = new TestQuoter();
    final TestQuoter timeTpm = new TestQuoter();
    final LocalSigner signer = new LocalSigner(Duration.ofSeconds(20), nanos::get);
    final Gate gate = new Gate(signer);
    final StaticContent staticContent = new StaticContent();
    final ProofStore store;
    final EpochMaker epochs;
    final EpochMaker.Backing backing;

    Rig(long maxMemory, int poolSize) throws IOException {
        this(maxMemory, poolSize, null);
    }

    Rig(long maxMemory, StockSettings stock) throws IOException {
        this(maxMemory, stock.capacity(), stock);
    }

    private Rig(long maxMemory, int poolSize, StockSettings stock) throws IOException {
        store = new ProofStore(maxMemory, 2);
        Timing timing =
                new Timing(Duration.ZERO, Duration.ofSeconds(5), Duration.ofSeconds(60), Duration.ofSeconds(60));
        Function<RunKeys.Home, RunKeys> keys = home -> stock != null
                ? KeyStock.open(stock, home)
                : new KeySchedule(
                        P256Scheme.open(new PoolSettings(1, poolSize, true), MemoryProtection.IF_NATIVE), home);
        epochs = new EpochMaker(keys, List.of(staticContent), store, signer, timing, nanos::get, host.host);
        ApplicationLog log = new ApplicationLog();
        TimeSource time = new TimeAuthority(new Attester(timeTpm, log, null), true, new WallClock(), nanos::get);
        backing = new EpochMaker.Backing(new Attester(tpm, log, null), true, time);
        gate.open();
    }

    static KeyId keyOf(SignedResponse signed) {
        return KeyId.parse(signed.parameters().replaceFirst(".*keyid=\"([^\"]+)\".*", "$1"));
    }

    static byte[] baseOf(SignedResponse signed) {
        return (LINES + "\"@signature-params\": " + signed.parameters()).getBytes(US_ASCII);
    }

    void quote() throws IOException {
        epochs.quote(backing);
    }

    void pass(int seconds) {
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
    }

    void passAndQuote(int seconds) throws IOException {
        pass(seconds);
        quote();
    }

    SignedResponse sign() {
        return signer.sign(LINES, "(\"@status\")", Duration.ZERO);
    }

    Seal seal(SignedResponse signed) throws NoProofException {
        return store.seal(signed.run(), List.of(signed.leaf()));
    }

    @Override
    public void close() {
        epochs.endRun();
        host.close();
    }

    private final class WallClock extends Clock {
        @Override
        public Instant instant() {
            return START.plusNanos(nanos.get()).plusMillis(wallClockSkewMillis.get());
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
