package dev.sporf.internal.fleet;

import static dev.sporf.internal.protocol.log.ServedLog.BLOCK_ENTRIES;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.merkle.Tile;
import dev.sporf.internal.protocol.merkle.TiledTree;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.store.SharedStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One request's search for a proof of another node's run. Each method is one attempt, and is empty while a later one
 * may do better. What the store garbles is a {@link MalformedException}.
 */
final class Lookup {
    /** A node that is up writes what it has well within this. */
    private static final Duration WRITE_DELAY = Publisher.BEAT.multipliedBy(3);

    private final SharedStore store;
    private final Heads heads;
    private final Demands demands;
    private final BooleanSupplier storeMayBeBehind;
    private final RunId run;
    private final long arrivedAt = System.nanoTime();
    private @Nullable Long firstSerial;

    Lookup(SharedStore store, Heads heads, Demands demands, BooleanSupplier storeMayBeBehind, RunId run) {
        this.store = store;
        this.heads = heads;
        this.demands = demands;
        this.storeMayBeBehind = storeMayBeBehind;
        this.run = run;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - arrivedAt);
    }

    Optional<KeyProof> keyProof(long number) throws IOException, NoProofException {
        RunHead head = head();
        if (head == null) {
            return Optional.empty();
        }
        List<KeyProof.Key> listed = head.keys().keys().stream()
                .filter(key -> numberOf(key) >= number)
                .limit(RunProofs.MAX_LISTED_KEYS)
                .toList();
        if (listed.isEmpty()) {
            if (isConclusive(head)) {
                throw NoProofException.unknown("Run " + run + " has no key " + number + ".");
            }
            return Optional.empty();
        }
        if (numberOf(listed.get(0)) != number) {
            throw NoProofException.keyExpired();
        }
        Epoch epoch = head.epoch();
        if (!listed.stream().allMatch(key -> key.inclusion().proves(key.leaf().hash(), epoch.size(), epoch.root()))) {
            throw new MalformedException("a key's path does not lead to the root");
        }
        return Optional.of(new KeyProof(epoch, listed));
    }

    /** Gives what {@code prove} makes of an epoch that holds the leaves, and of the tiles on their paths. */
    <T> Optional<T> seal(List<Long> leaves, BiFunction<Epoch, TiledTree, T> prove)
            throws IOException, NoProofException {
        RunHead head = head();
        if (head == null) {
            return Optional.empty();
        }
        long size = head.epoch().size();
        long last = Collections.max(leaves);
        if (last >= head.appended() && isConclusive(head)) {
            throw NoProofException.unknown("Run " + run + " has no leaf " + last + ".");
        }
        refuseAny(leaves.stream()
                .filter(leaf -> leaf < head.firstRetained() || (head.ended() && leaf >= size))
                .toList());
        if (last < size) {
            return treeFromTiles(head, leaves).map(tree -> prove.apply(head.epoch(), tree));
        }
        demands.announce(run);
        return Optional.empty();
    }

    Optional<byte[]> measurements(LogName name, LogRange range) throws IOException, NoProofException {
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        for (long from = range.from(); from < range.to(); from += BLOCK_ENTRIES - from % BLOCK_ENTRIES) {
            String key = Layout.logBlock(run, name, (int) (from / BLOCK_ENTRIES));
            byte[] block = store.get(List.of(key), Layout.MAX_VALUE_BYTES).get(0);
            int skipped = (int) (from % BLOCK_ENTRIES);
            int wanted = (int) Math.min(BLOCK_ENTRIES - skipped, range.to() - from);
            LogReader reader = new LogReader(block);
            boolean reached = skip(reader, skipped);
            int start = reader.position();
            if (!reached || !skip(reader, wanted)) {
                refuseIfOverdue("No node has shared these entries of the " + name + " log of run " + run + ".");
                return Optional.empty();
            }
            entries.write(block, start, reader.position() - start);
        }
        return Optional.of(entries.toByteArray());
    }

    private @Nullable RunHead head() throws IOException, NoProofException {
        Heads.Reading reading = heads.read(run).orElse(null);
        if (reading == null) {
            refuseIfOverdue("No node has shared run " + run + ", or its proofs have expired.");
            return null;
        }
        if (firstSerial == null && reading.checkedAt() - arrivedAt >= 0) {
            firstSerial = reading.head().serial();
        }
        return reading.head();
    }

    /**
     * Whether the head knows of all that the run had signed when the request came. The next head may have been on its
     * way by then, but the one after it was made later. That takes no clock that two nodes would have to agree on.
     */
    private boolean isConclusive(RunHead head) {
        return head.ended() || (firstSerial != null && head.serial() >= firstSerial + 2);
    }

    private Optional<TiledTree> treeFromTiles(RunHead head, List<Long> leaves) throws IOException, NoProofException {
        Epoch epoch = head.epoch();
        Map<Tile, byte[]> tiles = tiles(head, leaves);
        List<Long> withoutTiles = leaves.stream()
                .filter(leaf -> !tiles.keySet().containsAll(Tile.above(leaf, epoch.size())))
                .toList();
        if (head.ended()) {
            refuseAny(withoutTiles);
        }
        if (!withoutTiles.isEmpty()) {
            return Optional.empty(); // Its node will write them again, or say that it has forgotten them.
        }
        return Optional.of(new TiledTree(epoch.size(), epoch.root(), tiles));
    }

    private Map<Tile, byte[]> tiles(RunHead head, List<Long> leaves) throws IOException {
        Map<Tile, byte[]> tiles = head.edgeTiles();
        List<Tile> full = leaves.stream()
                .flatMap(leaf -> Tile.above(leaf, head.epoch().size()).stream())
                .filter(tile -> !tiles.containsKey(tile))
                .distinct()
                .toList();
        List<String> keys = full.stream().map(tile -> Layout.tile(run, tile)).toList();
        List<byte[]> values = keys.isEmpty() ? List.of() : store.get(keys, Tile.FULL_BYTES);
        for (int i = 0; i < full.size(); i++) {
            if (values.get(i).length > 0) {
                tiles.put(full.get(i), values.get(i));
            }
        }
        return tiles;
    }

    private void refuseIfOverdue(String detail) throws NoProofException {
        if (age().compareTo(WRITE_DELAY) < 0) {
            return;
        }
        throw storeMayBeBehind.getAsBoolean()
                ? NoProofException.notNow("The shared store is catching up after an outage. Ask again.")
                : NoProofException.unknown(detail);
    }

    private static void refuseAny(List<Long> forgotten) throws NoProofException {
        if (!forgotten.isEmpty()) {
            throw RunProofs.gone(forgotten);
        }
    }

    private static long numberOf(KeyProof.Key key) {
        return KeyId.parse(key.leaf().id()).number();
    }

    private static boolean skip(LogReader reader, int entries) {
        for (int i = 0; i < entries; i++) {
            if (!reader.hasNext()) {
                return false;
            }
            reader.next();
        }
        return true;
    }
}
