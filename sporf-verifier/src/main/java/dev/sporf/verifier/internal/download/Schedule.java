package dev.sporf.verifier.internal.download;

import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.verifier.internal.file.PartFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Which blocks are done, and which mirror fetches which of the rest. A faster mirror comes back sooner for more. */
final class Schedule {
    /** How long a mirror has some blocks to itself before one with nothing else to do may race it. */
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private static final long LOOK_AGAIN_MILLIS = 100;

    /** The blocks from {@code first} to before {@code end}. */
    record Claim(Mirror mirror, int first, int end, long sinceNanos) {
        boolean isOverdue() {
            return System.nanoTime() - sinceNanos > HEAD_START.toNanos();
        }
    }

    private final Blocks blocks;
    private final int blocksPerClaim;
    private final BitSet done = new BitSet();
    private final Map<Mirror, BitSet> wrong = new HashMap<>();
    private final List<Claim> claims = new ArrayList<>();
    private long doneBytes;

    Schedule(Blocks blocks, int blocksPerClaim) {
        this.blocks = blocks;
        this.blocksPerClaim = blocksPerClaim;
    }

    /** Waits for work. Empty once this mirror can add nothing. */
    synchronized Optional<Claim> claim(Mirror mirror) throws InterruptedException {
        while (!mirror.content().isDropped() && next(mirror, other -> false).isPresent()) {
            Optional<Claim> claim = next(mirror, other -> true)
                    .or(() -> next(mirror, other -> other.mirror().equals(mirror) || !other.isOverdue()));
            if (claim.isPresent()) {
                claims.add(claim.get());
                return claim;
            }
            wait(LOOK_AGAIN_MILLIS);
        }
        return Optional.empty();
    }

    synchronized void release(Claim claim) {
        claims.remove(claim);
        notifyAll();
    }

    /** This mirror is not asked for this block again. */
    synchronized void markWrong(Mirror mirror, int index) {
        wrong.computeIfAbsent(mirror, key -> new BitSet()).set(index);
    }

    /** Writes a verified block, unless a rival has. So once all are done, nothing writes to the file. */
    synchronized void store(int index, ByteBuffer block, PartFile part) throws IOException {
        if (!done.get(index)) {
            part.write(blocks.offset(index), block);
            markDone(index);
        }
    }

    synchronized void markDone(int index) {
        if (!done.get(index)) {
            done.set(index);
            doneBytes += blocks.length(index);
        }
    }

    synchronized long doneBytes() {
        return doneBytes;
    }

    boolean isComplete() {
        return doneBytes() == blocks.size();
    }

    /** The first run of blocks that this mirror could supply, leaving out the claims that must be respected. */
    private Optional<Claim> next(Mirror mirror, Predicate<Claim> respected) {
        BitSet taken = (BitSet) done.clone();
        taken.or(wrong.getOrDefault(mirror, new BitSet()));
        claims.stream().filter(respected).forEach(claim -> taken.set(claim.first(), claim.end()));
        int first = taken.nextClearBit(0);
        if (first >= blocks.count()) {
            return Optional.empty();
        }
        taken.set(Math.min(first + blocksPerClaim, blocks.count()));
        return Optional.of(new Claim(mirror, first, taken.nextSetBit(first), System.nanoTime()));
    }
}
