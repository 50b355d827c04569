package dev.sporf.internal.fleet;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.Tile;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes what the store lacks of one run. The head goes last, so all that it refers to is there before it. */
final class RunWriter {
    private static final int TILES_PER_CALL = 256;

    private final WatchedStore store;
    private final Lifetimes lifetimes;
    private final RunId run;
    private final MerkleTree tree;
    private final Map<RunId, List<LogWriter>> logs = new HashMap<>();
    private final Map<RunId, LossMarker> markers = new HashMap<>();
    private long writtenSize;
    private long serial;
    private boolean finished;

    RunWriter(WatchedStore store, Lifetimes lifetimes, RunProofs proofs) {
        this.store = store;
        this.lifetimes = lifetimes;
        this.run = proofs.id();
        this.tree = proofs.tree();
    }

    /** @param checkEvery how long ago the store may have been asked whether it has lost anything */
    void write(RunProofs.Snapshot snapshot, Duration checkEvery) throws IOException {
        markers.keySet()
                .removeIf(owner -> !owner.equals(run) && !snapshot.logs().containsKey(owner));
        check(run, checkEvery);
        for (RunId owner : snapshot.logs().keySet()) {
            if (!owner.equals(run)) {
                check(owner, checkEvery);
            }
        }
        if (finished) {
            return;
        }
        writeLogs(snapshot);
        long size = snapshot.keys().epoch().size();
        List<SharedStore.Entry> batch = new ArrayList<>();
        for (Tile first : Tile.above(Math.max(writtenSize, tree.firstRetained()), size)) {
            for (Tile tile = first; tile.isFull(size); tile = tile.next()) {
                add(batch, tile, size);
            }
        }
        batch.add(new SharedStore.Entry(Layout.head(run), head(snapshot, size).toBytes(), lifetimes.head()));
        store.put(batch);
        serial++;
        writtenSize = size;
        finished = snapshot.ended();
    }

    private void check(RunId owner, Duration pause) throws IOException {
        markers.computeIfAbsent(owner, it -> new LossMarker(store, Layout.marker(it, run), lifetimes.head()))
                .check(pause, () -> startOver(owner));
    }

    private void startOver(RunId owner) {
        store.lost();
        logs.remove(owner);
        finished = false;
        if (owner.equals(run)) {
            writtenSize = 0;
        }
    }

    private void add(List<SharedStore.Entry> batch, Tile tile, long size) throws IOException {
        Optional<byte[]> hashes = tree.tile(tile, size);
        if (hashes.isPresent()) {
            batch.add(new SharedStore.Entry(Layout.tile(run, tile), hashes.get(), lifetimes.tile()));
        }
        if (batch.size() == TILES_PER_CALL) {
            store.put(List.copyOf(batch));
            batch.clear();
        }
    }

    private RunHead head(RunProofs.Snapshot snapshot, long size) {
        // A tile is missing only if every leaf of this epoch is forgotten, which the head then says.
        List<Bytes> edge = Tile.edge(size).stream()
                .map(tile -> Bytes.of(tree.tile(tile, size).orElse(new byte[0])))
                .toList();
        return new RunHead(serial + 1, snapshot.keys(), edge, tree.firstRetained(), tree.size(), snapshot.ended());
    }

    private void writeLogs(RunProofs.Snapshot snapshot) throws IOException {
        logs.keySet().retainAll(snapshot.logs().keySet());
        for (var named : snapshot.logs().entrySet()) {
            for (LogWriter writer : logs.computeIfAbsent(named.getKey(), this::writersOf)) {
                writer.write(named.getValue());
            }
        }
    }

    private List<LogWriter> writersOf(RunId owner) {
        return Stream.of(LogName.values())
                .map(name -> new LogWriter(store, lifetimes.log(), owner, name))
                .toList();
    }
}
