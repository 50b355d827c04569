/** Serves the application's own signed policy, as any static host could. */
@NullMarked
package dev.sporf.internal.policy;

import org.jspecify.annotations.NullMarked;
