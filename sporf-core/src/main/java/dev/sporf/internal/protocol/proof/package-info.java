/** The documents that a server's proof resources answer with. */
@NullMarked
package dev.sporf.internal.protocol.proof;

import org.jspecify.annotations.NullMarked;
