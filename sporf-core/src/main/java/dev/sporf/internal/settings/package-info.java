/** The table of settings, which the builders, the daemon's command line and the starter all read. */
@NullMarked
package dev.sporf.internal.settings;

import org.jspecify.annotations.NullMarked;
