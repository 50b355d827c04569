/**
 * Signs HTTP responses, and proves that they came from a machine in a known state. Start a {@link dev.sporf.Sporf}, and
 * call {@link dev.sporf.SporfFilter#install}. Packages under {@code dev.sporf.internal} are not API.
 */
@NullMarked
package dev.sporf;

import org.jspecify.annotations.NullMarked;
