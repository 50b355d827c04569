/** DSSE envelopes, and the P-256 keys that sign them. */
@NullMarked
package dev.sporf.internal.protocol.envelope;

import org.jspecify.annotations.NullMarked;
