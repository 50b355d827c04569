/** TPM 2.0 quotes: their structures, how they are checked, and what makes them. */
@NullMarked
package dev.sporf.internal.protocol.quote;

import org.jspecify.annotations.NullMarked;
