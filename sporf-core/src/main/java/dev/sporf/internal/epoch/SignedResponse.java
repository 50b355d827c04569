package dev.sporf.internal.epoch;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;

/**
 * A response's signature, and its place in the tree.
 *
 * @param parameters the signature's member of {@code Signature-Input}, after the label
 * @param base the hash of the signature base
 */
public record SignedResponse(String parameters, String signatureBase64, RunId run, long leaf, Hash base) {}
