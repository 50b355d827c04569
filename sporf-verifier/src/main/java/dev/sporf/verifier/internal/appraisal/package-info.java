/** The verifier's tools: proved keys, replayed logs, and the cache that keeps them. */
@NullMarked
package dev.sporf.verifier.internal.appraisal;

import org.jspecify.annotations.NullMarked;
