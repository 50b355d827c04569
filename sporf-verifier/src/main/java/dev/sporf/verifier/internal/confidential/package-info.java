/** Reads what Azure's paravisor and AMD's processors say about a confidential VM. Nothing here decides whether to trust it. */
@NullMarked
package dev.sporf.verifier.internal.confidential;

import org.jspecify.annotations.NullMarked;
