/** Large files against a signature for each block. */
@NullMarked
package dev.sporf.benchmarks.files;

import org.jspecify.annotations.NullMarked;
