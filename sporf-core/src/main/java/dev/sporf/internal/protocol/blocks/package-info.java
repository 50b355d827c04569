/** A large file's metadata and blocks. */
@NullMarked
package dev.sporf.internal.protocol.blocks;

import org.jspecify.annotations.NullMarked;
