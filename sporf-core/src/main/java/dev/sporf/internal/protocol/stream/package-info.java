/** What a signed stream of server-sent events looks like on the wire. */
@NullMarked
package dev.sporf.internal.protocol.stream;

import org.jspecify.annotations.NullMarked;
