/** The seam through which the nodes behind one load balancer share their proofs. */
@NullMarked
package dev.sporf.store;

import org.jspecify.annotations.NullMarked;
