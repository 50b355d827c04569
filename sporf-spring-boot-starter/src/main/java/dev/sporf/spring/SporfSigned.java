package dev.sporf.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Signs every response of a controller method, or of all the methods of a controller, errors included. It also works on
 * an interface, on a superclass, and on an annotation of your own.
 *
 * <p>Signing begins once Spring MVC has chosen the method. To sign what is answered before that, such as Spring
 * Security's 401, or a functional route, list the path in {@code sporf.paths}.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface SporfSigned {}
