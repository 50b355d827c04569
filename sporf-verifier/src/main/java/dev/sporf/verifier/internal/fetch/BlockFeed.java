package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stream into blocks as it comes, and notes when each came. It never makes the server wait, since a block that
 * waited in the network would look stale; a reader that falls behind by the limit is cut.
 */
public final class BlockFeed implements HttpResponse.BodySubscriber<byte[]> {
    /** What a waiting block takes besides its bytes, roughly. */
    private static final int OVERHEAD = 96;

    /** A block with its blank line, not yet checked. */
    public record Received(Bytes wire, Instant arrival) {}

    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Queue<Received> blocks = new ArrayDeque<>();
    private final int limit;
    private final Clock clock;
    private ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private boolean afterLineFeed;
    private long waitingBytes;
    private @Nullable String cut;

    public BlockFeed(int limit, Clock clock) {
        this.limit = limit;
        this.clock = clock;
    }

    /** The next block. Those that came before a cut are still given. */
    public synchronized Received take(Duration patience) throws FetchException {
        Deadline deadline = Deadline.after(patience);
        while (blocks.isEmpty() && cut == null && deadline.nanosLeft() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.nanosLeft());
            } catch (InterruptedException e) {
                throw FetchException.interrupted(e);
            }
        }
        String cause = cut != null
                ? cut
                : "nothing came for " + patience.toSeconds() + " s. Check that sporf.streams.heartbeat is shorter, and"
                        + " that no proxy buffers the stream";
        Received block = blocks.poll();
        if (block == null) {
            throw new FetchException("the stream was cut: " + cause);
        }
        waitingBytes -= block.wire().length() + OVERHEAD;
        return block;
    }

    /** How many whole blocks can be taken at once. */
    public synchronized int waiting() {
        return blocks.size();
    }

    /** Closes the connection. */
    public void close() {
        stop("it was closed by its reader");
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return CompletableFuture.completedStage(new byte[0]);
    }

    @Override
    public void onSubscribe(Flow.Subscription source) {
        source.request(Long.MAX_VALUE);
        subscription.complete(source);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        Instant now = clock.instant();
        for (ByteBuffer buffer : buffers) {
            if (!split(buffer, now)) {
                stop("more than " + limit + " bytes of it were waiting to be read");
            }
        }
    }

    @Override
    public void onError(Throwable error) {
        noteCut("the connection broke");
    }

    @Override
    public void onComplete() {
        noteCut("the connection closed without an end marker");
    }

    /** Returns false if it is past the limit. */
    private synchronized boolean split(ByteBuffer buffer, Instant now) {
        while (buffer.hasRemaining() && cut == null) {
            if (waitingBytes + partial.size() >= limit) {
                return false;
            }
            byte next = buffer.get();
            partial.write(next);
            boolean ends = next == '\n' && afterLineFeed;
            afterLineFeed = next == '\n' && !ends;
            if (ends) {
                blocks.add(new Received(Bytes.of(partial.toByteArray()), now));
                waitingBytes += partial.size() + OVERHEAD;
                partial = new ByteArrayOutputStream();
                notifyAll();
            }
        }
        return true;
    }

    private void stop(String cause) {
        noteCut(cause);
        var unused = subscription.thenAccept(Flow.Subscription::cancel);
    }

    private synchronized void noteCut(String cause) {
        if (cut == null) {
            cut = cause;
        }
        notifyAll();
    }
}
