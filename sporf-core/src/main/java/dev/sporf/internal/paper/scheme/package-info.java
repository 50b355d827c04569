/**
 * The arithmetic of the Sporf paper's ten off-line/on-line schemes: two many-times schemes, each composed with five
 * one-time schemes. Letters are those of {@code docs/schemes.md}.
 */
@NullMarked
package dev.sporf.internal.paper.scheme;

import org.jspecify.annotations.NullMarked;
