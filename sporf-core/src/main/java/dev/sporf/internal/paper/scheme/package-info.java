/**
 * The arithmetic of the Sporf paper's ten off-line/on-line schemes: two many-times schemes, each composed with five
 * one-time schemes. Letters are those of section 15 of {@code docs/protocol.md}.
 */
@NullMarked
package dev.sporf.internal.paper.scheme;

import org.jspecify.annotations.NullMarked;
