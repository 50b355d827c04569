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
            return switchTo(earlier);
        }
        RequestSources fresh = new RequestSources();
        request.setAttribute(ATTRIBUTE, fresh);
        return switchTo(fresh);
    }

    /** The task, as work for these sources' request, or for none, whichever thread it runs on. */
    public static Runnable bind(@Nullable RequestSources sources, Runnable task) {
        return () -> {
            try (Scope scope = switchTo(sources)) {
                task.run();
            }
        };
    }

    /** Has this thread work for these sources' request, or for none. */
    public static Scope switchTo(@Nullable RequestSources sources) {
        RequestSources before = CURRENT.get();
        CURRENT.set(sources);
        return before == null ? CURRENT::remove : () -> CURRENT.set(before);
    }

    /** Refuses a call whose answer could still reach the client, but no longer be listed. */
    public synchronized void requireRoom(String via) {
        if (streaming) {
            throw new IllegalStateException("The client \"" + via + "\" lists its calls as sources, but the head of"
                    + " this stream has been sent. Call before the first event, or through a client without sources");
        }
    }

    /** Lists calls, before their caller sees the answers. */
    public synchronized void add(SourceList calls) {
        overflowed |= calls.overflowed();
        for (ListedSource source : calls.sources()) {
            requireRoom(source.via());
            if (sources.size() < SourceList.MAX_SOURCES) {
                sources.add(source);
            } else {
                overflowed = true;
            }
        }
    }

    @Override
    public synchronized @Nullable String forHead(boolean isStream) {
        streaming = isStream;
        return sources.isEmpty() ? null : new SourceList(sources, overflowed).serialize();
    }

    @Override
    public Runnable carry(Runnable task) {
        return bind(this, task);
    }
}
