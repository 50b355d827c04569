package dev.sporf.internal.epoch;

import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.machine.time.TimeServerState;
import dev.sporf.internal.machine.time.TimeSource;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.Standbys;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Makes epochs, one at a time, and begins a new run when it must. It has no thread: {@link EpochLoop} drives it. */
public final class EpochMaker {
    /** A reset and a restore may each end one. */
    private static final int MAX_RUNS_FOR_A_QUOTE = 4;

    /** The machine that an epoch speaks for, and where its time comes from. */
    public record Backing(Attester attester, boolean software, TimeSource time) {}

    private final Function<RunKeys.Home, RunKeys> newKeys;
    private final List<LeafSource> leafSources;
    private final ProofStore store;
    private final LocalSigner signer;
    private final Timing timing;
    private final LongSupplier nanoTime;
    private final RestoreSigns host;
    private final Disruptions disruptions;
    private final List<Run> runs = new ArrayList<>();
    private final AtomicLong made = new AtomicLong();

    private volatile @Nullable Run current;
    private volatile boolean beginningRun;
    private volatile long madeInLineByEndedRuns;

    /** Each run gets its keys from {@code newKeys}, which may take long. */
    public EpochMaker(
            Function<RunKeys.Home, RunKeys> newKeys,
            List<LeafSource> leafSources,
            ProofStore store,
            LocalSigner signer,
            Timing timing) {
        this(newKeys, leafSources, store, signer, timing, System::nanoTime, RestoreSigns.real());
    }

    EpochMaker(
            Function<RunKeys.Home, RunKeys> newKeys,
            List<LeafSource> leafSources,
            ProofStore store,
            LocalSigner signer,
            Timing timing,
            LongSupplier nanoTime,
            RestoreSigns host) {
        this.newKeys = newKeys;
        this.leafSources = List.copyOf(leafSources);
        this.store = store;
        this.signer = signer;
        this.timing = timing;
        this.nanoTime = nanoTime;
        this.host = host;
        this.disruptions = new Disruptions(nanoTime);
    }

    /** Quotes the tree as it is now, and lets the keys that it holds sign. */
    public synchronized void quote(Backing backing) throws IOException {
        forgetExpired();
        for (int runs = 0; runs < MAX_RUNS_FOR_A_QUOTE; runs++) {
            Run run = currentOrNewRun(backing.attester());
            try {
                if (quoteWithin(run, backing)) {
                    return;
                }
            } finally {
                // Also when the attestation fails, as it does if the reset has left the IMA list behind.
                if (!run.isSameBoot(backing.attester())) {
                    disruptions.noteReset();
                    endRun();
                }
            }
        }
        throw new IOException("The TPM was reset, or the machine restored, during each of several quotes");
    }

    /** Erases the pool and the keys. The run's proofs stay for their retention. */
    public synchronized void endRun() {
        Run run = current;
        if (run != null) {
            signer.withdraw();
            current = null;
            madeInLineByEndedRuns += run.keys().pool().madeInLine();
            run.end();
        }
    }

    /** Whether the newest epoch holds every response so far. */
    public boolean isSealed() {
        Run run = current;
        return run == null || run.proofs().isSealed();
    }

    /** Asks for an epoch that holds every response so far, and gives what says whether the wait for it is over. */
    public BooleanSupplier demandSeal() {
        Run run = current;
        if (run == null) {
            return () -> true;
        }
        BooleanSupplier sealed = run.proofs().demandAll();
        return () -> sealed.getAsBoolean() || !run.equals(current);
    }

    /** Whether this run has signed so lately that clients may still come for seals. */
    public boolean retainsResponses() {
        Run run = current;
        return run != null && run.proofs().retainsResponses();
    }

    /** Whether it is making a new run's keys, which under some schemes takes long. */
    public boolean isBeginningRun() {
        return beginningRun;
    }

    /** The last TPM reset, step of the attested time and sign of a restore, in words, for a few minutes after each. */
    public List<String> disruptions() {
        return disruptions.recent();
    }

    public long made() {
        return made.get();
    }

    public PoolStatus pool() {
        Run run = current;
        PoolStatus pool = run == null ? new PoolStatus(0, 0, 0) : run.keys().pool();
        return new PoolStatus(
                pool.available(),
                pool.capacity(),
                pool.madeInLine() + madeInLineByEndedRuns,
                pool.trouble(),
                pool.protection());
    }

    public String engine() {
        Run run = current;
        return run == null ? "none" : run.keys().engine();
    }

    /** Whether the next epoch should not wait for the refresh: seals, keys or other leaves are wanted, or the run's end. */
    boolean awaitsQuote() {
        Run run = current;
        return (run != null && (run.watch().hasSeenSign() || run.proofs().isInDemand()))
                || keysAwaitQuote()
                || leafSources.stream().anyMatch(LeafSource::awaitsQuote);
    }

    boolean keysAwaitQuote() {
        Run run = current;
        return run != null && run.keys().awaitsQuote();
    }

    LocalSigner signer() {
        return signer;
    }

    Timing timing() {
        return timing;
    }

    /** Returns false if the run is over. */
    private boolean quoteWithin(Run run, Backing backing) throws IOException {
        TimeReading time = backing.time().read();
        lookForRestore(run, time);
        if (run.watch().hasSeenSign()) {
            endRestored(run, backing, time);
            return false;
        }
        long now = nanoTime.getAsLong();
        run.keys().enter(time.unixMillisAt(now), now);
        Epoch epoch = publishEpoch(run, backing, time);
        if (epoch == null) {
            return false;
        }
        store.publish(identity(backing, epoch, time, standbys(run, backing, time), run.keys()));
        signer.allow(run, run.keys().quoted(time), time);
        made.incrementAndGet();
        return true;
    }

    // A run also ends when its time steps back: a later quote would make fresh what it dated ahead.
    private void lookForRestore(Run run, TimeReading time) throws IOException {
        Optional<String> step = disruptions.step(time);
        step.ifPresent(disruptions::noteStep);
        if (run.hasEpoch()) {
            step.ifPresent(run.watch()::note);
        }
        run.watch().look();
    }

    /** The sign may have an innocent cause, so what was signed before it is still sealed. */
    private void endRestored(Run run, Backing backing, TimeReading time) throws IOException {
        signer.withdraw();
        run.keys().close();
        if (!run.proofs().isSealed() && publishEpoch(run, backing, run.timeOfFinalEpoch(time)) == null) {
            return;
        }
        disruptions.noteRestore(run.watch().sign().orElseThrow());
        endRun();
    }

    /** Returns null if the TPM has been reset. */
    private @Nullable Epoch publishEpoch(Run run, Backing backing, TimeReading time) throws IOException {
        leafSources.forEach(source -> source.enter(run.proofs(), time));

        // The size is fixed before the logs are read, so the logs cover whatever made these leaves.
        TreeHead head = run.proofs().tree().head();
        byte[] payload = Epoch.payload(head.size(), head.root(), time.time());
        long askedAt = run.watch().monotonicMillis();
        Attestation attestation = backing.attester().attest(run.proofs().id(), Epoch.LABEL, payload);
        if (!run.isSameBoot(backing.attester())) {
            return null;
        }
        run.watch().noteQuote(QuoteInfo.parse(attestation.quote().attest()), askedAt);

        Epoch epoch = new Epoch(head.size(), head.root(), time.time(), attestation);
        run.proofs().publish(epoch, head, time.logs());
        leafSources.forEach(source -> source.quoted(epoch, head));
        run.sealed(head.size(), time, nanoTime.getAsLong());
        return epoch;
    }

    private Run currentOrNewRun(Attester attester) throws IOException {
        Run run = current;
        if (run == null) {
            RestoreWatch watch = new RestoreWatch(host);
            RunLogs logs = attester.logs();
            RunProofs proofs = store.beginRun(logs, signer::wakeLoop);
            run = new Run(keysFor(proofs), watch, proofs, logs, attester.resets(), timing);
            runs.add(run);
            current = run;
        }
        return run;
    }

    private RunKeys keysFor(RunProofs proofs) {
        beginningRun = true;
        try {
            return newKeys.apply(new RunKeys.Home(proofs, timing, nanoTime, signer::wakeLoop));
        } catch (RuntimeException e) {
            store.forgetRun(proofs);
            throw e;
        } finally {
            beginningRun = false;
        }
    }

    private void forgetExpired() {
        long now = nanoTime.getAsLong();
        for (Run run : List.copyOf(runs)) {
            if (!run.forgetExpired(now) && !run.equals(current)) {
                runs.remove(run);
                store.forgetRun(run.proofs());
            }
        }
        store.trim();
    }

    // Enrolment reads a standby's logs here too, since it may have no way to the time server itself.
    private static Standbys standbys(Run run, Backing backing, TimeReading used) {
        List<TimeServerState> servers = backing.time().servers();
        servers.stream()
                .flatMap(server -> server.reading().stream())
                .forEach(reading -> run.proofs()
                        .rememberTimeLogs(reading.time().attestation().run(), reading.logs()));
        return used.standbysAmong(servers);
    }

    private static Identity identity(Backing backing, Epoch epoch, TimeReading time, Standbys standbys, RunKeys keys) {
        return new Identity(
                backing.attester().attestationKey(),
                epoch,
                time.attestationKey(),
                backing.software(),
                time.software(),
                keys.algorithm(),
                standbys);
    }
}
