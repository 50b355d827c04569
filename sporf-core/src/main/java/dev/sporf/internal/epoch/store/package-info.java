/** Where proofs are kept until clients ask for them. */
@NullMarked
package dev.sporf.internal.epoch.store;

import org.jspecify.annotations.NullMarked;
