/** The application's end of the daemon's socket. */
@NullMarked
package dev.sporf.internal.remote;

import org.jspecify.annotations.NullMarked;
