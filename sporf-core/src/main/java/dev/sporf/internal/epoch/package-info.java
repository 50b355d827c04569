/** The epoch loop, which quotes the tree, and the signer, which spends the keys that it has quoted. */
@NullMarked
package dev.sporf.internal.epoch;

import org.jspecify.annotations.NullMarked;
