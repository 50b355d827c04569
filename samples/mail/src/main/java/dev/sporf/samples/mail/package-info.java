/** Web mail whose AJAX responses are signed. */
@NullMarked
package dev.sporf.samples.mail;

import org.jspecify.annotations.NullMarked;
