/** The HTTP fields of a signed exchange, as both its ends read and write them. */
@NullMarked
package dev.sporf.internal.protocol.http;

import org.jspecify.annotations.NullMarked;
