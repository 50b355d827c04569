package dev.sporf.store;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Expiring values by key, which every node of a fleet can reach. Sporf trusts nothing that it reads here, writes no
 * secret, and never calls it from a thread that signs. It must be safe for any number of threads.
 *
 * <p>A call has at least one key, and all of its keys have the same text between braces, as Redis Cluster requires.
 */
public interface SharedStore {
    /** A value to keep for a while. It is never empty, and nobody changes it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Entry(String key, byte[] value, Duration lifetime) {}

    /**
     * Writes entries in their order, over whatever their keys held.
     *
     * @throws IOException if any may not have been written
     */
    void put(List<Entry> entries) throws IOException;

    /**
     * Reads values.
     *
     * @param maxBytes where to cut off a value that is longer
     * @return one value for each key, in their order; an empty one where there is none
     * @throws IOException if the store cannot be read
     */
    List<byte[]> get(List<String> keys, int maxBytes) throws IOException;

    /**
     * Keeps values for this long from now.
     *
     * @return whether every key had a value
     * @throws IOException if the store cannot be written
     */
    boolean renew(List<String> keys, Duration lifetime) throws IOException;

    /** {@return what to call this store in logs and health, such as {@code redis}} */
    String name();
}
