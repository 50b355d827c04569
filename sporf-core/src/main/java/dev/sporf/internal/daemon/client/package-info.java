/** The application's end of the daemon's socket. */
@NullMarked
package dev.sporf.internal.daemon.client;

import org.jspecify.annotations.NullMarked;
