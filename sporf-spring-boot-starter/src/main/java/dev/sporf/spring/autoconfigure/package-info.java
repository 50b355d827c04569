/** Sporf's auto-configuration. A bean of your own replaces the one of the same type. */
@NullMarked
package dev.sporf.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
