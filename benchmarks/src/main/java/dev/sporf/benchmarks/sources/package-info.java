/** What it costs a gateway and its client that responses list their sources. */
@NullMarked
package dev.sporf.benchmarks.sources;

import org.jspecify.annotations.NullMarked;
