package dev.sporf.internal.servlet.container;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A place between a container and its connection. The servlet API does not show the bytes of a form that the container
 * parses, but all of them pass here.
 */
public interface BodyTap {
    /** What the bytes pass. */
    interface Owner {
        /** Is shown bytes on their way from the connection, and leaves the buffer as it is. */
        void saw(ByteBuffer bytes);

        /** The next of the bytes that were read ahead, for the container; null if there are none. */
        @Nullable
        ByteBuffer replay() throws IOException;

        void close();
    }

    /** Taps the container's own request. Null unless that is Tomcat's or Jetty's. */
    static @Nullable BodyTap open(HttpServletRequest request, Owner owner) {
        String type = request.getClass().getName();
        try {
            if (type.equals("org.apache.catalina.connector.RequestFacade")) {
                return TomcatTap.open(request, owner);
            }
            return type.startsWith("org.eclipse.jetty.") ? JettyTap.open(request, owner) : null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Sporf cannot follow request bodies in this version of " + type, e);
        }
    }

    /** Whether the container had read some of the body before it was tapped. */
    boolean isLate();

    /** Whether it closes its owner when the request ends. */
    boolean seesTheEnd();

    /** What is left of the body, which the container will not count as read. Do not close it. */
    InputStream rest();

    void remove();
}
