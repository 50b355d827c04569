/** Streams that many subscribers share. */
@NullMarked
package dev.sporf.internal.servlet.topic;

import org.jspecify.annotations.NullMarked;
