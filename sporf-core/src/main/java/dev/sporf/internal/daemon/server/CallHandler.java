package dev.sporf.internal.daemon.server;

import dev.sporf.internal.daemon.link.Frame;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one connection. */
interface CallHandler extends AutoCloseable {
    /** The largest payload that it takes. */
    int maxPayload();

    /** What the hello is answered with. */
    byte[] welcome();

    /**
     * Takes a frame, on the connection's thread.
     *
     * @return the answer, or null if there is none yet
     * @throws MalformedException to end the connection
     */
    @Nullable
    Frame take(Frame frame) throws IOException;

    /** Whether the daemon could stop without leaving a response unsigned. */
    boolean isDrained();

    /** Frees what the client holds. */
    @Override
    void close();
}
