/** What an application uses of Sporf's Spring Boot starter. */
@NullMarked
package dev.sporf.spring;

import org.jspecify.annotations.NullMarked;
