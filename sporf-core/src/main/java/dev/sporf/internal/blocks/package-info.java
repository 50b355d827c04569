/** A large file's metadata and blocks. */
@NullMarked
package dev.sporf.internal.blocks;

import org.jspecify.annotations.NullMarked;
