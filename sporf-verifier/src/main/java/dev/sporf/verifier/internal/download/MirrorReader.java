package dev.sporf.verifier.internal.download;

import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.download.Schedule.Claim;
import dev.sporf.verifier.internal.file.PartFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes blocks from one mirror, one request at a time, and stores those that verify. */
final class MirrorReader {
    static final int MAX_REQUEST_BYTES = 2 << 20;

    private final Mirrors mirrors;
    private final Blocks blocks;
    private final Schedule schedule;
    private final PartFile part;
    private final byte[] buffer;

    MirrorReader(Mirrors mirrors, Blocks blocks, Schedule schedule, PartFile part) {
        this.mirrors = mirrors;
        this.blocks = blocks;
        this.schedule = schedule;
        this.part = part;
        this.buffer = new byte[(int) Math.min(MAX_REQUEST_BYTES, blocks.size())];
    }

    /** Returns once the mirror can add nothing, or no mirror has the tree. */
    void drain(Mirror mirror) throws IOException, InterruptedException {
        for (Optional<Claim> next = schedule.claim(mirror); next.isPresent(); next = schedule.claim(mirror)) {
            Claim claim = next.get();
            try {
                List<Hash> leaves = leaves(claim);
                if (leaves.isEmpty()) {
                    return;
                }
                if (!keepEarlier(claim, leaves)) {
                    fetch(claim, leaves);
                }
            } finally {
                schedule.release(claim);
            }
        }
    }

    private List<Hash> leaves(Claim claim) throws InterruptedException {
        List<Hash> leaves = new ArrayList<>();
        for (int index = claim.first(); index < claim.end(); index++) {
            Optional<Hash> leaf = mirrors.leaf(index, claim.mirror());
            if (leaf.isEmpty()) {
                return List.of();
            }
            leaves.add(leaf.get());
        }
        return leaves;
    }

    /** What an earlier download left is trusted no more than a mirror is, so revisions cannot mix. */
    private boolean keepEarlier(Claim claim, List<Hash> leaves) throws IOException {
        boolean keptAny = false;
        for (int index = claim.first(); index < claim.end(); index++) {
            int length = blocks.length(index);
            if (part.readEarlier(blocks.offset(index), length, buffer)
                    && Leaves.block(buffer, 0, length).equals(leaves.get(index - claim.first()))) {
                schedule.markDone(index);
                keptAny = true;
            }
        }
        return keptAny;
    }

    private void fetch(Claim claim, List<Hash> leaves) throws IOException, InterruptedException {
        MirrorFile content = claim.mirror().content();
        long start = blocks.offset(claim.first());
        if (!content.read(start, (int) (blocks.offset(claim.end()) - start), buffer)) {
            return;
        }
        List<Integer> wrong = new ArrayList<>();
        for (int index = claim.first(); index < claim.end(); index++) {
            int at = (int) (blocks.offset(index) - start);
            int length = blocks.length(index);
            if (Leaves.block(buffer, at, length).equals(leaves.get(index - claim.first()))) {
                schedule.store(index, ByteBuffer.wrap(buffer, at, length), part);
            } else {
                schedule.markWrong(claim.mirror(), index);
                wrong.add(index);
            }
        }
        if (!wrong.isEmpty()) {
            content.lied(Mirrors.wrongBlocks(wrong.get(0), wrong.size()));
        }
    }
}
