package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.wire.Bytes;
import java.net.http.HttpHeaders;
import java.time.Instant;

/**
 * What a server answered, not yet checked.
 *
 * @param body without content coding
 * @param arrival when the headers came
 */
public record Fetched(int status, HttpHeaders headers, Bytes body, Instant arrival) {}
