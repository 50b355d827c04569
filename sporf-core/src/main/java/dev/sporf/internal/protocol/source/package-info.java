/** The exchanges with back ends that a response commits to. */
@NullMarked
package dev.sporf.internal.protocol.source;

import org.jspecify.annotations.NullMarked;
