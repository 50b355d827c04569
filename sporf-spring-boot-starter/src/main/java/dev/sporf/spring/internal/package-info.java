/** What the starter's API and its auto-configuration share. Applications must not use it. */
@NullMarked
package dev.sporf.spring.internal;

import org.jspecify.annotations.NullMarked;
