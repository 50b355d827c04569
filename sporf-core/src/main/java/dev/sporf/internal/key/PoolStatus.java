package dev.sporf.internal.key;

import java.util.Optional;

/**
 * The pool of one-time keys at one moment.
 *
 * @param madeInLine how many signatures found the pool empty
 * @param trouble what a worker died of, until one has made keys again
 * @param protection what really protects the keys, in words
 */
public record PoolStatus(int available, int capacity, long madeInLine, Optional<String> trouble, String protection) {
    /** For when there are no keys. */
    public PoolStatus(int available, int capacity, long madeInLine) {
        this(available, capacity, madeInLine, Optional.empty(), "no keys");
    }
}
