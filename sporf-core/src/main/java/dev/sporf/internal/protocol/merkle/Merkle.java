package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.Iterator;
import java.util.List;

/** How leaves and nodes are hashed, and how a path is checked. */
public final class Merkle {
    public static final Hash EMPTY_ROOT = Sha256.of();

    static final byte LEAF = 0;
    static final byte NODE = 1;

    private Merkle() {}

    public static Hash leafHash(byte[] data) {
        MessageDigest digest = Sha256.newDigest();
        digest.update(LEAF);
        digest.update(data);
        return Hash.finish(digest);
    }

    /** Whether {@code path} takes the leaf at {@code index} to the root of a tree of {@code size} leaves. */
    public static boolean includes(long size, Hash root, Hash leafHash, long index, List<Hash> path) {
        if (index < 0 || index >= size) {
            return false;
        }
        MessageDigest digest = Sha256.newDigest();
        Iterator<Hash> siblings = path.iterator();
        Hash node = leafHash;
        for (long at = index, last = size - 1; last > 0; at >>= 1, last >>= 1) {
            boolean isRightChild = (at & 1) == 1;
            if (!isRightChild && at == last) {
                continue; // The last node of an uneven level moves up as it is.
            }
            if (!siblings.hasNext()) {
                return false;
            }
            node = isRightChild ? nodeHash(digest, siblings.next(), node) : nodeHash(digest, node, siblings.next());
        }
        return !siblings.hasNext() && node.equals(root);
    }

    static Hash nodeHash(MessageDigest digest, Hash left, Hash right) {
        digest.update(NODE);
        left.feed(digest);
        right.feed(digest);
        return Hash.finish(digest);
    }
}
