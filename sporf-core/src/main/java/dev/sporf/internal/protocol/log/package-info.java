/** Measurement logs: their entries, how code is named in them, and their replay. */
@NullMarked
package dev.sporf.internal.protocol.log;

import org.jspecify.annotations.NullMarked;
