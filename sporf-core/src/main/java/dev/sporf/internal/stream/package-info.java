/** What a signed stream of server-sent events looks like on the wire. */
@NullMarked
package dev.sporf.internal.stream;

import org.jspecify.annotations.NullMarked;
