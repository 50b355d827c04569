/** Measurement logs in the kernel's IMA format: the kernel's own, and the application's. */
@NullMarked
package dev.sporf.internal.machine.measurement;

import org.jspecify.annotations.NullMarked;
