/** An instant messenger whose AJAX responses are signed. */
@NullMarked
package dev.sporf.samples.im;

import org.jspecify.annotations.NullMarked;
