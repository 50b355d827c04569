package dev.sporf.verifier.internal.download;

import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.Ranges;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A file's mirrors for the length of one operation, and what they have done wrong in it. */
public final class Mirrors {
    private static final int MAX_FAULTS_OF_A_KIND = 32;

    private final FileMetadata file;
    private final RemoteTree tree;
    private final List<Mirror> all = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();

    public Mirrors(FileMetadata file, RemoteTree tree, List<URI> urls, Ranges ranges) {
        this.file = file;
        this.tree = tree;
        String content = file.root().hex() + "/" + PercentEncoding.encode(file.name());
        for (URI url : urls) {
            all.add(new Mirror(
                    new MirrorFile(url, content, ranges, this::note),
                    new MirrorFile(url, file.treeName(), ranges, this::note)));
        }
    }

    /** In the order in which they happened. */
    public synchronized List<Fault> faults() {
        return List.copyOf(faults);
    }

    /** One block, from the first mirror that has it right. */
    public Optional<byte[]> readBlock(int index) throws InterruptedException {
        byte[] block = new byte[file.blocks().length(index)];
        List<Mirror> candidates = new ArrayList<>(all);
        while (!candidates.isEmpty()) {
            Mirror mirror = candidates.remove(0);
            Optional<Hash> leaf = leaf(index, mirror);
            if (leaf.isEmpty()) {
                break;
            }
            if (mirror.content().read(file.blocks().offset(index), block.length, block)) {
                if (Leaves.block(block, 0, block.length).equals(leaf.get())) {
                    return Optional.of(block);
                }
                mirror.content().lied(wrongBlocks(index, 1));
            } else if (!mirror.content().isDropped()) {
                candidates.add(mirror);
            }
        }
        return Optional.empty();
    }

    static String wrongBlocks(int first, int count) {
        return "block " + first + (count == 1 ? " is" : " and " + (count - 1) + " more are")
                + " not in the signed tree";
    }

    List<Mirror> all() {
        return all;
    }

    /** A block's verified leaf hash, from this mirror if it can give it, else from any. */
    Optional<Hash> leaf(int index, Mirror first) throws InterruptedException {
        List<MirrorFile> sources = new ArrayList<>(List.of(first.tree()));
        all.stream().filter(mirror -> !mirror.equals(first)).map(Mirror::tree).forEach(sources::add);
        return tree.leaf(index, sources);
    }

    // Bounded for each mirror and kind, so that no flood of failures can hide a lie.
    private synchronized void note(Fault fault) {
        long alike = faults.stream()
                .filter(other -> other.mirror().equals(fault.mirror()) && other.lied() == fault.lied())
                .count();
        if (alike < MAX_FAULTS_OF_A_KIND && !faults.contains(fault)) {
            faults.add(fault);
        }
    }
}
