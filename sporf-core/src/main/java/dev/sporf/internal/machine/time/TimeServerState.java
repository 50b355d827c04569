package dev.sporf.internal.machine.time;

import java.net.URI;
import java.util.Optional;

/**
 * One of the time servers that a web server follows.
 *
 * @param reading its newest; empty if it has never given one
 * @param trouble why it cannot be relied on now
 */
public record TimeServerState(URI url, boolean inUse, Optional<TimeReading> reading, Optional<String> trouble) {}
