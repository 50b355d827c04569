package dev.sporf.internal.daemon.client;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where the daemon is.
 *
 * @param user whom it must run as, by name or by number
 * @param timeout how long it may be silent before it counts as stalled
 */
public record DaemonAddress(Path socket, String user, Duration timeout) {}
