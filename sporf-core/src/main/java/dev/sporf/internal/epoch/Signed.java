package dev.sporf.internal.epoch;

import dev.sporf.internal.wire.RunId;

/**
 * A response's signature, and its place in the tree.
 *
 * @param parameters the signature's member of {@code Signature-Input}, after the label
 */
public record Signed(String parameters, String signatureBase64, RunId run, long leaf) {}
