package dev.sporf.internal.servlet.container;

import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.InvocationTargetException;

/** What Jetty's response can do that the servlet API does not offer. Jetty hides its classes from a WAR. */
final class JettyResponse {
    private JettyResponse() {}

    static boolean answers(HttpServletRequest request) {
        return request.getClass().getName().startsWith("org.eclipse.jetty.");
    }

    /** The location that {@code sendRedirect} would send. Throws what that would. */
    static String location(HttpServletRequest request, String given) {
        ClassLoader jetty = request.getClass().getClassLoader();
        try {
            Object own = request.getClass().getMethod("getRequest").invoke(request);
            return (String) jetty.loadClass("org.eclipse.jetty.server.Response")
                    .getMethod("toRedirectURI", jetty.loadClass("org.eclipse.jetty.server.Request"), String.class)
                    .invoke(null, own, given);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Sporf cannot make a redirect in this version of Jetty", e);
        }
    }
}
