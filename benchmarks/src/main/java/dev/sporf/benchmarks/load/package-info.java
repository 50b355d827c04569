/** Load runs against the benchmark server, in a process of its own. They stay on loopback, and end by themselves. */
@NullMarked
package dev.sporf.benchmarks.load;

import org.jspecify.annotations.NullMarked;
