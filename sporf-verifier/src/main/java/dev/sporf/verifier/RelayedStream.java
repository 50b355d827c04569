package dev.sporf.verifier;

import dev.sporf.verifier.internal.fetch.BlockFeed;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream's blocks with their signatures, so that whoever gets them can verify them again. One thread reads it. */
public final class RelayedStream implements AutoCloseable {
    private static final int MAX_BLOCKS = 256;

    /** Blocks that are provisional. */
    public static final class Blocks {
        private final ByteArrayOutputStream wire = new ByteArrayOutputStream();
        private final List<SealClaim> claims = new ArrayList<>();
        private boolean last;

        private Blocks() {}

        /** Their bytes, to be sent on. */
        public byte[] wire() {
            return wire.toByteArray();
        }

        /** What must be sealed before they are. */
        public List<SealClaim> claims() {
            return List.copyOf(claims);
        }

        /** Whether they end with the stream's signed end. */
        public boolean areLast() {
            return last;
        }
    }

    private final StreamCheck check;
    private final BlockFeed feed;
    private final AttestUrl head;
    private final Duration longestSilence;
    private @Nullable VerificationException failure;

    RelayedStream(StreamCheck check, BlockFeed feed, AttestUrl head, Duration longestSilence) {
        this.check = check;
        this.feed = feed;
        this.head = head;
        this.longestSilence = longestSilence;
    }

    /**
     * Waits for a block, and verifies it with those that have come since. Blocks ahead of a failure are returned first.
     *
     * @throws UnavailableException if the stream is cut, or is silent for the policy's maximum age
     */
    public Blocks next() throws VerificationException {
        Blocks blocks = new Blocks();
        try {
            while (failure == null && !blocks.last && isDue(blocks)) {
                var unused = Verifier.attempt(() -> addNext(blocks));
            }
        } catch (VerificationException e) {
            failure = e;
        }
        if (failure != null && blocks.claims.isEmpty()) {
            throw failure;
        }
        return blocks;
    }

    /** Closes the connection. */
    @Override
    public void close() {
        feed.close();
    }

    private boolean isDue(Blocks blocks) {
        return blocks.claims.isEmpty() || (feed.waiting() > 0 && blocks.claims.size() < MAX_BLOCKS);
    }

    private Blocks addNext(Blocks blocks) throws RejectedException, FetchException {
        BlockFeed.Received received = feed.take(longestSilence);
        StreamCheck.Passed passed = check.check(received.wire().toArray(), received.arrival());
        // Written anew: the signature's own line is not signed, and could hide an event behind a carriage return.
        blocks.wire.writeBytes(passed.block().serialize());
        blocks.claims.add(new SealClaim(
                head, passed.block().leaf(), passed.leaf(), passed.key(), passed.arrival(), check.sources()));
        blocks.last = passed.block().end();
        return blocks;
    }
}
