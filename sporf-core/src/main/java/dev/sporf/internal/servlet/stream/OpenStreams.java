package dev.sporf.internal.servlet.stream;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The signed streams that are open. A stop cuts them, since it cannot wait for what may never end. */
public final class OpenStreams {
    public interface Stream {
        /** Ends the request without an end marker. Never blocks. */
        void cut();
    }

    private final Set<Stream> open = ConcurrentHashMap.newKeySet();
    private final Duration heartbeat;
    private volatile boolean stopping;

    public OpenStreams(Duration heartbeat) {
        this.heartbeat = heartbeat;
    }

    /** Also cuts each stream that opens from now until {@link #resume}. */
    public void cutAll() {
        stopping = true;
        open.forEach(Stream::cut);
    }

    public void resume() {
        stopping = false;
    }

    public Duration heartbeat() {
        return heartbeat;
    }

    public void add(Stream stream) {
        open.add(stream);
        if (stopping) {
            stream.cut();
        }
    }

    public void remove(Stream stream) {
        open.remove(stream);
    }
}
