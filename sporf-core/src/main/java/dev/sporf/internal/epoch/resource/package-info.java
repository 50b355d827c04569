/** The resources under {@code /sporf/v1/}, apart from any servlet, so that the daemon can answer them too. */
@NullMarked
package dev.sporf.internal.epoch.resource;

import org.jspecify.annotations.NullMarked;
