/** What the application and the daemon say to each other over a Unix socket. */
@NullMarked
package dev.sporf.internal.daemon.link;

import org.jspecify.annotations.NullMarked;
