/** What can be asked for under {@code /sporf/v1/}. */
@NullMarked
package dev.sporf.internal.protocol.resource;

import org.jspecify.annotations.NullMarked;
