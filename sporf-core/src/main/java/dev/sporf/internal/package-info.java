/** What Sporf's modules share. None of it is API. */
@NullMarked
package dev.sporf.internal;

import org.jspecify.annotations.NullMarked;
