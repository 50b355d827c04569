/** The static tree: finding an application's files, keeping them current, and proving them. */
@NullMarked
package dev.sporf.internal.statics;

import org.jspecify.annotations.NullMarked;
