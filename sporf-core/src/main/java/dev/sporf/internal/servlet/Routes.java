package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Protocol;
import jakarta.servlet.http.HttpServletRequest;

/** Where the container has routed a request. */
public final class Routes {
    private Routes() {}

    /** Whether the request is for a resource under {@code /sporf/v1/}. */
    public static boolean isForProofs(HttpServletRequest request) {
        return pathInApplication(request).startsWith(Protocol.RESOURCES);
    }

    public static String pathInApplication(HttpServletRequest request) {
        String pathInfo = request.getPathInfo();
        return pathInfo == null ? request.getServletPath() : request.getServletPath() + pathInfo;
    }
}
