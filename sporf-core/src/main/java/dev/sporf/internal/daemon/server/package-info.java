/** The daemon's end of the socket. It trusts nothing that an application sends. */
@NullMarked
package dev.sporf.internal.daemon.server;

import org.jspecify.annotations.NullMarked;
