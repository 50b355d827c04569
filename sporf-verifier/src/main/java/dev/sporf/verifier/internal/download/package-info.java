/** Fetches a large file's blocks from mirrors that are trusted for nothing. */
@NullMarked
package dev.sporf.verifier.internal.download;

import org.jspecify.annotations.NullMarked;
