package dev.sporf.internal.key;

import java.util.Optional;

/**
 * The pool of one-time keys at one moment.
 *
 * @param madeInLine how many signatures found the pool empty
 * @param trouble what a worker died of, until one has made keys again
 */
public record PoolStatus(int available, int capacity, long madeInLine, Optional<String> trouble) {
    public PoolStatus(int available, int capacity, long madeInLine) {
        this(available, capacity, madeInLine, Optional.empty());
    }
}
