/** The firmware's log of a boot: its events, their replay, and what GRUB's say. */
@NullMarked
package dev.sporf.internal.protocol.boot;

import org.jspecify.annotations.NullMarked;
