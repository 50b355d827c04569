/** The bodies of requests and responses, while they wait to be checked or signed. */
@NullMarked
package dev.sporf.internal.servlet.body;

import org.jspecify.annotations.NullMarked;
