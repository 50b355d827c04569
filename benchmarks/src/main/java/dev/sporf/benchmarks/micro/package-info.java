/** JMH benchmarks. Those of the key pool are beside it, in {@code dev.sporf.internal.key}. */
@NullMarked
package dev.sporf.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
