/** One exchange through the filter: it holds a response back, has it signed, and sends it. */
@NullMarked
package dev.sporf.internal.servlet;

import org.jspecify.annotations.NullMarked;
