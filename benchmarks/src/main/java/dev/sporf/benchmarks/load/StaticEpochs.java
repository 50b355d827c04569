package dev.sporf.benchmarks.load;

import dev.sporf.benchmarks.micro.EpochBenchmark;
import dev.sporf.internal.epoch.EpochMaker;
import dev.sporf.internal.epoch.KeySchedule;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.statics.Catalogue;
import dev.sporf.internal.statics.Directory;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.internal.statics.StaticTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Epochs on the software root with a number of static files, each after a new scan, and those scans by themselves. */
final class StaticEpochs {
    private static final int EPOCHS = 1500;
    private static final int SCANS = 21;
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final int files;
    private final Catalogue catalogue;
    private final StaticTree tree;
    private final LongStream.Builder epochNanos = LongStream.builder();
    private final StaticContent content = new StaticContent();
    private final EpochMaker epochs = new EpochMaker(
            home -> new KeySchedule(P256Scheme.open(new PoolSettings(1, 64, true), MemoryProtection.IF_NATIVE), home),
            List.of(content),
            new ProofStore(256L << 20, 1),
            new LocalSigner(MINUTE, System::nanoTime),
            new Timing(Duration.ZERO, MINUTE, MINUTE, MINUTE));

    private StaticEpochs(int files) throws IOException {
        Path directory = Path.of("benchmarks/target/files-" + files);
        StaticPages.write(directory, files, 1024);
        this.files = files;
        this.catalogue = new Catalogue(
                List.of(new Directory("/", directory, path -> true)),
                new Catalogue.Rules("", path -> false, path -> "text/html", true, 1 << 20, 1 << 30));
        this.tree = catalogue.scan();
    }

    static void measure() throws IOException {
        List<StaticEpochs> sites = List.of(new StaticEpochs(0), new StaticEpochs(1), new StaticEpochs(10_000));
        EpochMaker.Backing backing = EpochBenchmark.softwareBacking();
        List<StaticEpochs> shuffled = new ArrayList<>(sites);
        Random order = new Random(1);
        for (int i = 0; i < EPOCHS; i++) {
            Collections.shuffle(shuffled, order);
            for (StaticEpochs site : shuffled) {
                site.quote(backing);
            }
        }
        System.out.printf("%n| Files | An epoch, us | A scan that finds no change, ms |%n");
        for (StaticEpochs site : sites) {
            site.epochs.endRun();
            System.out.printf(
                    "| %,d | %.0f | %.1f |%n", site.files, steadyMedian(site.epochNanos) / 1e3, site.scanNanos() / 1e6);
        }
    }

    private void quote(EpochMaker.Backing backing) throws IOException {
        if (files > 0) {
            content.found(tree, System.nanoTime());
        }
        long start = System.nanoTime();
        epochs.quote(backing);
        epochNanos.add(System.nanoTime() - start);
    }

    private long scanNanos() throws IOException {
        LongStream.Builder nanos = LongStream.builder();
        for (int i = 0; i < SCANS; i++) {
            long start = System.nanoTime();
            catalogue.scan();
            nanos.add(System.nanoTime() - start);
        }
        return steadyMedian(nanos);
    }

    /** Of the second half, when the compiler has done its work. */
    private static long steadyMedian(LongStream.Builder nanos) {
        long[] all = nanos.build().toArray();
        long[] steady = LongStream.of(all).skip(all.length / 2).sorted().toArray();
        return steady[steady.length / 2];
    }
}
