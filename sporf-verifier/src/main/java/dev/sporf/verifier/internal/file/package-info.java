/** Reads and writes a user's files: bounded, and never by halves. */
@NullMarked
package dev.sporf.verifier.internal.file;

import org.jspecify.annotations.NullMarked;
