package dev.sporf.internal.machine.time;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Where time comes from: an authority in this process, or a time server. */
public interface TimeSource extends AutoCloseable {
    /**
     * The newest reading, normally a second old at most. During a time server's outage it is the last good one, at
     * once; the caller judges its age.
     *
     * @throws IOException if there is no reading to give
     */
    TimeReading read() throws IOException;

    /** Why the last attempt to get the time failed; empty when it succeeded. */
    Optional<String> trouble();

    /** What is amiss with a clock that still gives a time. */
    default Optional<String> warning() {
        return Optional.empty();
    }

    /** The time servers that it follows; none for an authority in this process. */
    default List<TimeServerState> servers() {
        return List.of();
    }

    @Override
    void close();
}
