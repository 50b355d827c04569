/** Adds a live server and its time authority to a policy. */
@NullMarked
package dev.sporf.verifier.internal.enrolment;

import org.jspecify.annotations.NullMarked;
