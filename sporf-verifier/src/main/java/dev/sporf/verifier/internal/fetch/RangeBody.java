package dev.sporf.verifier.internal.fetch;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Reads a body of a known length into the caller's buffer, and never touches that buffer once it has ended. */
final class RangeBody implements HttpResponse.BodySubscriber<Integer> {
    private final CompletableFuture<Integer> end = new CompletableFuture<>();
    private final ByteBuffer target;
    private volatile Flow.@Nullable Subscription subscription;

    RangeBody(byte[] buffer, int length) {
        this.target = ByteBuffer.wrap(buffer, 0, length);
    }

    @Override
    public CompletableFuture<Integer> getBody() {
        return end;
    }

    @Override
    public void onSubscribe(Flow.Subscription source) {
        subscription = source;
        if (end.isDone()) {
            source.cancel();
        } else {
            source.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (!take(buffers)) {
            onError(new FetchException("it sent more bytes than were asked for"));
        }
    }

    /** Fails the body, and tells its source to stop, which closes the connection. */
    @Override
    public void onError(Throwable error) {
        Flow.Subscription source = fail(error) ? subscription : null;
        if (source != null) {
            source.cancel();
        }
    }

    @Override
    public void onComplete() {
        if (received() < target.limit()) {
            fail(new FetchException("it sent fewer bytes than were asked for"));
        } else {
            end.complete(target.limit());
        }
    }

    synchronized int received() {
        return target.position();
    }

    private synchronized boolean fail(Throwable error) {
        return end.completeExceptionally(error);
    }

    private synchronized boolean take(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            if (end.isDone() || buffer.remaining() > target.remaining()) {
                return false;
            }
            target.put(buffer);
        }
        return true;
    }
}
