/** What Tomcat and Jetty can do that the servlet API does not offer. */
@NullMarked
package dev.sporf.internal.servlet.container;

import org.jspecify.annotations.NullMarked;
