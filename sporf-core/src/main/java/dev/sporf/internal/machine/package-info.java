/** The machine that Sporf runs on, and its attestations: a root of trust, measurements and time. */
@NullMarked
package dev.sporf.internal.machine;

import org.jspecify.annotations.NullMarked;
