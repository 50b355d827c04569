package dev.sporf.internal.statics;

import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.StaticProof;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Files by their public paths, and the Merkle tree of their leaves. Immutable. */
public final class StaticTree {
    /**
     * A file under one of its paths.
     *
     * @param query that asks for its proof
     */
    public record Entry(StaticFile file, long index, String query) {}

    private final Map<String, Entry> entries = new HashMap<>();
    private final MerkleTree tree = new MerkleTree(Long.MAX_VALUE);
    private final TreeHead head;

    StaticTree(Map<String, StaticFile> byPath) {
        new TreeMap<>(byPath).forEach((path, file) -> {
            long index = tree.append(Leaves.staticFile(path, StaticSpelling.type(file.type()), file.digest()));
            entries.put(path, new Entry(file, index, StaticSpelling.parameter(path)));
        });
        head = tree.head();
    }

    public @Nullable Entry find(String path) {
        return entries.get(path);
    }

    public TreeHead head() {
        return head;
    }

    Optional<StaticProof.File> prove(String path) {
        return Optional.ofNullable(entries.get(path))
                .flatMap(entry -> tree.inclusion(entry.index(), head))
                .map(inclusion -> new StaticProof.File(path, inclusion));
    }
}
