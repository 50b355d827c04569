package dev.sporf.internal.key;

/**
 * The pool of one-time keys at one moment.
 *
 * @param madeInLine how many signatures found the pool empty
 */
public record PoolStatus(int available, int capacity, long madeInLine) {}
