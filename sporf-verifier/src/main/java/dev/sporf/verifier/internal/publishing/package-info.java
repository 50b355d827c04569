/** Signed policies: who may publish one, and which of two is in force. */
@NullMarked
package dev.sporf.verifier.internal.publishing;

import org.jspecify.annotations.NullMarked;
