package dev.sporf.benchmarks.micro;

import dev.sporf.internal.epoch.EpochMaker;
import dev.sporf.internal.epoch.KeySchedule;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.machine.time.TimeSource;
import dev.sporf.internal.protocol.quote.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** A response's share of signing, the tree and its epoch on the software root, by how many responses an epoch has. */
@State(Scope.Thread)
public class EpochBenchmark {
    private static final int RESPONSES = 100_000;
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Param({"1000", "10000", "100000"})
    public int responsesPerEpoch;

    private final String lines = "x".repeat(200);
    private final LocalSigner signer = new LocalSigner(MINUTE, System::nanoTime);
    private final EpochMaker epochs = new EpochMaker(
            home -> new KeySchedule(
                    P256Scheme.open(new PoolSettings(1, 2 * RESPONSES, true), MemoryProtection.IF_NATIVE), home),
            List.of(),
            new ProofStore(256L << 20, 1),
            signer,
            new Timing(Duration.ZERO, MINUTE, MINUTE, MINUTE));
    private final EpochMaker.Backing backing = softwareBacking();

    @Setup
    public void start() throws IOException {
        epochs.quote(backing);
    }

    @TearDown
    public void stop() {
        epochs.endRun();
    }

    /** The pool is refilled between measurements, so that the worker is not what is measured. */
    @Benchmark
    @OperationsPerInvocation(RESPONSES)
    public void signAndQuote(Blackhole signatures) throws IOException {
        for (int i = 1; i <= RESPONSES; i++) {
            signatures.consume(signer.sign(lines, "()", MINUTE));
            if (i % responsesPerEpoch == 0) {
                epochs.quote(backing);
            }
        }
    }

    @Setup(Level.Invocation)
    public void awaitPool() throws InterruptedException {
        while (epochs.pool().available() < RESPONSES) {
            Thread.sleep(10);
        }
    }

    public static EpochMaker.Backing softwareBacking() {
        try {
            RootOfTrust root = RootOfTrust.open(null, Path.of("benchmarks/target/state"));
            ApplicationLog log = new ApplicationLog();
            Attester clock = new Attester(root.quoter(Role.TIME), log, null);
            TimeSource time = new TimeAuthority(clock, true, Clock.systemUTC(), System::nanoTime);
            return new EpochMaker.Backing(new Attester(root.quoter(Role.WEB), log, null), true, time);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
