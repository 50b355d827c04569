/** The one application that the load runs measure. */
@NullMarked
package dev.sporf.benchmarks.server;

import org.jspecify.annotations.NullMarked;
