/** Attested time: the authority that makes it, and the client that fetches it. */
@NullMarked
package dev.sporf.internal.machine.time;

import org.jspecify.annotations.NullMarked;
