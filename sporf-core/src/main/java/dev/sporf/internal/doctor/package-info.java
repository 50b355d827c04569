/** The command that checks a host before Sporf is deployed on it. */
@NullMarked
package dev.sporf.internal.doctor;

import org.jspecify.annotations.NullMarked;
