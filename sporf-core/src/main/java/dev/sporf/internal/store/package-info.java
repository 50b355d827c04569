/** Where proofs are kept until clients ask for them. */
@NullMarked
package dev.sporf.internal.store;

import org.jspecify.annotations.NullMarked;
