/** Signing keys, and the pool of one-time keys that makes signing cheap. */
@NullMarked
package dev.sporf.internal.key;

import org.jspecify.annotations.NullMarked;
