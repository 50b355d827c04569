package dev.sporf.internal.servlet.container;

import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.connector.ResponseFacade;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Tomcat's response can do that the servlet API does not offer. */
public final class TomcatResponse {
    private static final Logger log = LoggerFactory.getLogger(TomcatResponse.class);
    private static final String FACADE = "org.apache.catalina.connector.ResponseFacade";

    private TomcatResponse() {}

    /** Only this and {@link #takesBytes} may be called without Tomcat's classes. */
    public static boolean isBehind(ServletResponse response) {
        return Containers.own(response).getClass().getName().equals(FACADE);
    }

    /** Whether {@link #addField} does what {@code addHeader} would: no wrapper has to see it, and it is not too late. */
    public static boolean takesBytes(ServletResponse response) {
        return response.getClass().getName().equals(FACADE) && Access.IS_GRANTED && !response.isCommitted();
    }

    /**
     * Spares Tomcat three passes over a string, which for a signature's fields take longer than signing does. The bytes
     * are sent unchecked, and Tomcat may write over them later.
     */
    public static void addField(ServletResponse response, String name, byte[] value) {
        own(response).getCoyoteResponse().getMimeHeaders().addValue(name).setBytes(value, 0, value.length);
    }

    /** Sets the status and location that {@code sendRedirect} would. */
    static void redirect(HttpServletResponse response, String location, int status) {
        Response own = own(response);
        Request request = own.getRequest();
        boolean isRelative = request.getCoyoteRequest().getSupportsRelativeRedirects()
                && request.getContext().getUseRelativeRedirects();
        try {
            response.setHeader("Location", isRelative ? location : (String) Api.TO_ABSOLUTE.invoke(own, location));
            response.setStatus(status);
        } catch (InvocationTargetException aboveTheRoot) {
            log.warn("Tomcat cannot resolve the location of a redirect", aboveTheRoot.getCause());
            response.setStatus(HttpServletResponse.SC_NOT_FOUND);
        } catch (IllegalAccessException e) {
            throw unsupported(e);
        }
    }

    /** Tomcat 10 ignores a null value, and a reset would lose the locale, the length and the trailers too. */
    public static void removeField(ServletResponse response, String name) {
        own(response).getCoyoteResponse().getMimeHeaders().removeHeader(name);
    }

    private static Response own(ServletResponse response) {
        try {
            return (Response) Api.RESPONSE.get(Containers.own(response));
        } catch (IllegalAccessException e) {
            throw unsupported(e);
        }
    }

    private static IllegalStateException unsupported(ReflectiveOperationException cause) {
        return new IllegalStateException("Sporf cannot reach the response in this version of Tomcat", cause);
    }

    /** Tomcat as a named module does not open its packages, and a plain response must still be signed there. */
    private static final class Access {
        static final boolean IS_GRANTED = isGranted();

        private static boolean isGranted() {
            try {
                return Api.RESPONSE.getType() == Response.class;
            } catch (LinkageError closed) {
                log.debug("Tomcat's response is out of reach", closed);
                return false;
            }
        }
    }

    /** The protected members that it uses. */
    private static final class Api {
        static final Field RESPONSE;
        static final Method TO_ABSOLUTE;

        static {
            try {
                RESPONSE = ResponseFacade.class.getDeclaredField("response");
                TO_ABSOLUTE = Response.class.getDeclaredMethod("toAbsolute", String.class);
            } catch (ReflectiveOperationException e) {
                throw unsupported(e);
            }
            RESPONSE.setAccessible(true);
            TO_ABSOLUTE.setAccessible(true);
        }
    }
}
