package dev.sporf.internal.epoch;

import dev.sporf.internal.protocol.wire.RunId;

/**
 * The leaf of another process's static tree, which waits for its epoch.
 *
 * @param currentAt in attested Unix milliseconds
 */
public record StaticLeaf(RunId run, long index, long currentAt) {}
