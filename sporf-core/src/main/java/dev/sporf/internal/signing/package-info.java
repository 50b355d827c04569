/** What a response's signature covers, and the fields that carry it. It knows no servlet type. */
@NullMarked
package dev.sporf.internal.signing;

import org.jspecify.annotations.NullMarked;
