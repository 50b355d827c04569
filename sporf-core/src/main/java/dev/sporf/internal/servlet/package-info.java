/** The servlet side of signing, and the proof resources. */
@NullMarked
package dev.sporf.internal.servlet;

import org.jspecify.annotations.NullMarked;
