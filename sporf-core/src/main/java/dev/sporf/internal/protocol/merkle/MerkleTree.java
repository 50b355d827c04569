package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An append-only tree that forgets old leaves, and keeps only the subtree hashes that later paths need. A pinned leaf
 * stays provable however old it is. Safe for any number of threads.
 */
public final class MerkleTree {
    /** What a retained leaf costs: its own hash, and its share of the stored nodes above it. */
    public static final int BYTES_PER_LEAF = 40;

    private static final int HEIGHTS = 54;

    // Heights 1 and 2 would cost 24 bytes a leaf to store, and cost 4 hashes a path to compute.
    private static final int LOWEST_STORED_NODE = 3;

    // They are stored all the same for the newest leaves, which are the ones that seals are asked for.
    private static final int MOST_RECENT_LEAVES = 1 << 14;

    // Forgetting visits every level and pin, so a full tree does it in steps.
    private static final int FORGET_STEP = 256;

    private final long capacity;
    private final long recentLeaves;
    private final MessageDigest digest = Sha256.newDigest();
    private final Level[] levels = new Level[HEIGHTS];

    /** At each height, the full subtree that still waits for its right sibling. */
    private final @Nullable Hash[] frontier = new Hash[HEIGHTS];

    /** By the index of their first leaf. */
    private final NavigableMap<Long, Pin> pins = new TreeMap<>();

    private volatile long size;
    private long firstRetained;

    /** A tree that retains at most the newest {@code capacity} leaves, and the pinned ones. */
    public MerkleTree(long capacity) {
        this.capacity = capacity;
        this.recentLeaves = Math.min(MOST_RECENT_LEAVES, capacity / 32);
        Arrays.setAll(levels, height -> new Level());
    }

    public long size() {
        return size;
    }

    /** Appends a leaf and returns its index. */
    public synchronized long append(Hash leafHash) {
        if (size - firstRetained >= capacity) {
            forgetBefore(firstRetained + Math.min(FORGET_STEP, capacity / 8 + 1));
        }
        long index = size;
        Hash node = leafHash;
        int height = 0;
        store(height, node);
        for (Hash left = frontier[height]; left != null; left = frontier[height]) {
            frontier[height++] = null;
            node = Merkle.nodeHash(digest, left, node);
            store(height, node);
        }
        frontier[height] = node;
        size = index + 1;
        return index;
    }

    /** Appends a leaf that stays provable until {@link #unpin}. */
    public long appendPinned(Hash leafHash) {
        return appendPinned(List.of(leafHash));
    }

    /** Appends leaves side by side, and returns the first one's index, which unpins them all. */
    public synchronized long appendPinned(List<Hash> leafHashes) {
        long first = size;
        // Pinned first, since a small tree forgets some of them to make room for the rest.
        pins.put(first, new Pin(first, leafHashes.size(), HEIGHTS));
        leafHashes.forEach(this::append);
        return first;
    }

    public synchronized void unpin(long index) {
        pins.remove(index);
    }

    public synchronized TreeHead head() {
        @Nullable Hash[] edge = new Hash[HEIGHTS];
        Hash right = null;
        for (int height = 0; height < HEIGHTS; height++) {
            edge[height] = right;
            Hash left = frontier[height];
            if (left != null) {
                right = right == null ? left : Merkle.nodeHash(digest, left, right);
            }
        }
        return new TreeHead(size, right == null ? Merkle.EMPTY_ROOT : right, edge);
    }

    public synchronized boolean isForgotten(long index) {
        return index < firstRetained && pinOf(index) == null;
    }

    /** The path from a leaf to the root of {@code head}, which holds it; empty when the leaf is forgotten. */
    public synchronized Optional<Inclusion> inclusion(long index, TreeHead head) {
        Objects.checkIndex(index, head.size());
        if (isForgotten(index)) {
            return Optional.empty();
        }
        List<Hash> path = new ArrayList<>();
        for (int height = 0; (1L << height) < head.size(); height++) {
            long sibling = (index >> height) ^ 1;
            if ((sibling << height) < head.size()) {
                path.add(nodeBeside(index, height, sibling, head));
            }
        }
        return Optional.of(new Inclusion(index, path));
    }

    /** The {@link MultiProof} of leaves that {@code head} holds; empty when any of them is forgotten. */
    public synchronized Optional<List<Hash>> multiProof(List<Long> leaves, TreeHead head) {
        if (!forgottenOf(leaves).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                MultiProof.of(head.size(), leaves, (height, index, leaf) -> nodeBeside(leaf, height, index, head)));
    }

    public synchronized List<Long> forgottenOf(List<Long> leaves) {
        return Collections.min(leaves) >= firstRetained
                ? List.of()
                : leaves.stream().filter(this::isForgotten).toList();
    }

    /** A tile's hashes as they were at this size, joined; empty when every leaf under it is forgotten. */
    public synchronized Optional<byte[]> tile(Tile tile, long atSize) {
        if (tile.next().firstNode() <= firstRetained >> tile.height()) {
            return Optional.empty();
        }
        byte[] hashes = new byte[tile.width(atSize) * Sha256.LENGTH];
        for (int i = 0; i * Sha256.LENGTH < hashes.length; i++) {
            node(tile.height(), tile.firstNode() + i).copyTo(hashes, i * Sha256.LENGTH);
        }
        return Optional.of(hashes);
    }

    public synchronized long firstRetained() {
        return firstRetained;
    }

    /** Forgets the leaves before {@code index}, except pinned ones. */
    public synchronized void forgetBefore(long index) {
        long first = Math.min(index, size);
        if (first <= firstRetained) {
            return;
        }
        pins.headMap(first).values().forEach(pin -> pin.save(size, this::node));
        firstRetained = first;
        for (int height = 0; height < HEIGHTS; height++) {
            if (isStored(height)) {
                levels[height].forgetBefore(first >> height);
            }
        }
    }

    public synchronized long retainedLeaves() {
        return size - firstRetained;
    }

    /** The bytes of the hashes that are kept. */
    public synchronized long retainedBytes() {
        return Arrays.stream(levels).mapToLong(Level::bytes).sum();
    }

    private @Nullable Pin pinOf(long index) {
        Map.Entry<Long, Pin> nearest = pins.floorEntry(index);
        return nearest != null && nearest.getValue().holds(index) ? nearest.getValue() : null;
    }

    /** A leaf that is not forgotten, or a sibling on its path. */
    private Hash nodeBeside(long leaf, int height, long index, TreeHead head) {
        if (!isFull(height, index, head.size())) {
            return head.edge(height);
        }
        Pin pin = leaf < firstRetained ? pinOf(leaf) : null;
        Hash saved = pin == null ? null : pin.saved(height, index);
        return saved == null ? node(height, index) : saved;
    }

    private void store(int height, Hash node) {
        levels[height].add(node);
        if (!isStored(height)) {
            levels[height].forgetBefore(Math.max(0, size - recentLeaves) >> height);
        }
    }

    private Hash node(int height, long index) {
        if (isStored(height) || levels[height].keeps(index)) {
            return levels[height].get(index);
        }
        return Merkle.nodeHash(digest, node(height - 1, 2 * index), node(height - 1, 2 * index + 1));
    }

    private static boolean isStored(int height) {
        return height == 0 || height >= LOWEST_STORED_NODE;
    }

    private static boolean isFull(int height, long index, long size) {
        return ((index + 1) << height) <= size;
    }
}
