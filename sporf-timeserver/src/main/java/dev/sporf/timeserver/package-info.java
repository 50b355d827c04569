/** The time authority behind HTTP. */
@NullMarked
package dev.sporf.timeserver;

import org.jspecify.annotations.NullMarked;
