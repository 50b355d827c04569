package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;

/**
 * All the paths of some leaves, with no hash twice and none that can be computed. It has, from left to right, the hashes
 * of those leaves and of the largest subtrees that hold none of them.
 */
public final class MultiProof {
    /** Where a proof's hashes come from. */
    interface Nodes {
        /** The node at this height and index, which is {@code leaf} itself or a sibling on its path. */
        Hash at(int height, long index, long leaf);
    }

    private final long size;
    private final long[] leaves;

    /** The proof's shape, whatever the order of the leaves and however often one is named. */
    private MultiProof(long size, Collection<Long> named) {
        this.size = size;
        this.leaves = new TreeSet<>(named).stream().mapToLong(Long::longValue).toArray();
        if (leaves.length == 0 || leaves[0] < 0 || leaves[leaves.length - 1] >= size) {
            throw new MalformedException("the seal's tree of " + size + " leaves does not hold those asked for");
        }
    }

    static List<Hash> of(long size, Collection<Long> leaves, Nodes nodes) {
        MultiProof shape = new MultiProof(size, leaves);
        List<Hash> hashes = new ArrayList<>(8 * leaves.size());
        shape.gather(shape.height(), 0, 0, shape.leaves.length, nodes, hashes);
        return hashes;
    }

    /**
     * Each leaf's path, in ascending order. This proves nothing: a path is checked like any other.
     *
     * @throws MalformedException if the tree lacks a leaf, or the hashes are too few or too many
     */
    public static List<Inclusion> paths(long size, Collection<Long> leaves, List<Hash> hashes) {
        return new MultiProof(size, leaves).new Expansion(hashes.iterator()).paths();
    }

    /** The leaves {@code [from, to)} of the array are those under the node. */
    private void gather(int height, long index, int from, int to, Nodes nodes, List<Hash> hashes) {
        if (from == to) {
            hashes.add(nodes.at(height, index, leaves[index % 2 == 0 ? from : from - 1]));
        } else if (height == 0) {
            hashes.add(nodes.at(0, index, index));
        } else {
            long middle = middle(height, index);
            int split = firstFrom(middle, from, to);
            gather(height - 1, 2 * index, from, split, nodes, hashes);
            if (middle < size) {
                gather(height - 1, 2 * index + 1, split, to, nodes, hashes);
            }
        }
    }

    private final class Expansion {
        private final MessageDigest digest = Sha256.newDigest();
        private final List<List<Hash>> paths = new ArrayList<>();
        private final Iterator<Hash> hashes;

        Expansion(Iterator<Hash> hashes) {
            this.hashes = hashes;
            while (paths.size() < leaves.length) {
                paths.add(new ArrayList<>());
            }
        }

        List<Inclusion> paths() {
            node(height(), 0, 0, leaves.length);
            if (hashes.hasNext()) {
                throw new MalformedException("the seal has too many hashes");
            }
            List<Inclusion> inclusions = new ArrayList<>();
            for (int i = 0; i < leaves.length; i++) {
                inclusions.add(new Inclusion(leaves[i], paths.get(i)));
            }
            return inclusions;
        }

        private Hash node(int height, long index, int from, int to) {
            if (from == to || height == 0) {
                if (!hashes.hasNext()) {
                    throw new MalformedException("the seal has too few hashes");
                }
                return hashes.next();
            }
            long middle = middle(height, index);
            int split = firstFrom(middle, from, to);
            Hash left = node(height - 1, 2 * index, from, split);
            if (middle >= size) {
                return left; // The last node of an uneven level moves up as it is.
            }
            Hash right = node(height - 1, 2 * index + 1, split, to);
            for (int i = from; i < to; i++) {
                paths.get(i).add(i < split ? right : left);
            }
            return Merkle.nodeHash(digest, left, right);
        }
    }

    private int height() {
        return Long.SIZE - Long.numberOfLeadingZeros(size - 1);
    }

    private int firstFrom(long leaf, int from, int to) {
        int at = from;
        while (at < to && leaves[at] < leaf) {
            at++;
        }
        return at;
    }

    /** The first leaf of a node's right child. */
    private static long middle(int height, long index) {
        return (2 * index + 1) << (height - 1);
    }
}
