/** What a policy is to allow of a boot: taken from a log, or predicted from files. */
@NullMarked
package dev.sporf.verifier.internal.boot;

import org.jspecify.annotations.NullMarked;
