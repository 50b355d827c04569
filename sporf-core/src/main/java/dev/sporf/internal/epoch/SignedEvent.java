package dev.sporf.internal.epoch;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Bytes;

/**
 * The signature of a stream's block, and its place in the tree.
 *
 * @param created in attested Unix seconds
 */
public record SignedEvent(long created, KeyId key, long leaf, Bytes signature) {}
