/** Carries requests for proofs, and their answers, through a servlet container. */
@NullMarked
package dev.sporf.internal.servlet.proofs;

import org.jspecify.annotations.NullMarked;
