package dev.sporf.internal.sources;

import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.internal.signing.Provenance;
import jakarta.servlet.ServletRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls made for one request, on any number of threads. It holds nothing of the container's, which is recycled. */
public final class RequestSources implements Provenance {
    // Not inherited: a pool's thread would belong for good to the request that caused it to start.
    private static final ThreadLocal<@Nullable RequestSources> CURRENT = new ThreadLocal<>();

    private static final Scope NO_SCOPE = () -> {};

    private final List<ListedSource> sources = new ArrayList<>();
    private boolean overflowed;
    private boolean streaming;

    /** A thread's work for one request. Closing it, on that thread, restores what came before. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    /** Those of the request that this thread works for. */
    public static @Nullable RequestSources current() {
        return CURRENT.get();
    }

    /** Has this thread work for a request, if its application lists sources. */
    public static Scope enter(ServletRequest request) {
        if (SourceRelay.of(request) == null) {
            return NO_SCOPE;
        }
        if (request.getAttribute(ATTRIBUTE) instanceof RequestSources earlier) {
            return earlier.enter();
        }
        RequestSources fresh = new RequestSources();
        request.setAttribute(ATTRIBUTE, fresh);
        return fresh.enter();
    }

    public Scope enter() {
        RequestSources before = CURRENT.get();
        CURRENT.set(this);
        return before == null ? CURRENT::remove : () -> CURRENT.set(before);
    }

    /** Refuses a call whose answer could still reach the client, but no longer be listed. */
    public synchronized void requireRoom(String via) {
        if (streaming) {
            throw new IllegalStateException("The client \"" + via + "\" lists its calls as sources, but the head of"
                    + " this stream has been sent. Call before the first event, or through a client without sources");
        }
    }

    /**
     * Lists a call, before its caller sees the answer.
     *
     * @param isPartial whether the back end had left out some of its own
     */
    public synchronized void add(ListedSource source, boolean isPartial) {
        requireRoom(source.via());
        overflowed |= isPartial || sources.size() == SourceList.MAX_SOURCES;
        if (sources.size() < SourceList.MAX_SOURCES) {
            sources.add(source);
        }
    }

    @Override
    public synchronized @Nullable String forHead(boolean isStream) {
        streaming = isStream;
        return sources.isEmpty() ? null : new SourceList(sources, overflowed).serialize();
    }

    @Override
    @SuppressWarnings("try")
    public Runnable carry(Runnable task) {
        return () -> {
            try (Scope scope = enter()) {
                task.run();
            }
        };
    }
}
