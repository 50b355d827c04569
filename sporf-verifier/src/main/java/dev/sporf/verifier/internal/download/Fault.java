package dev.sporf.verifier.internal.download;

import java.net.URI;

/** What a mirror did wrong. It lied if it sent bytes that the root does not hold. */
public record Fault(URI mirror, boolean lied, String detail) {}
