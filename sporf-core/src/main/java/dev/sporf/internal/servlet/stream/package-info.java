/** What keeps a signed stream going, and what ends it. */
@NullMarked
package dev.sporf.internal.servlet.stream;

import org.jspecify.annotations.NullMarked;
