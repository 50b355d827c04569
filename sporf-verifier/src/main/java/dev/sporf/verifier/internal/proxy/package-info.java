/** The local proxy: a server on loopback that passes on only what a {@link dev.sporf.verifier.Relay} has verified. */
@NullMarked
package dev.sporf.verifier.internal.proxy;

import org.jspecify.annotations.NullMarked;
