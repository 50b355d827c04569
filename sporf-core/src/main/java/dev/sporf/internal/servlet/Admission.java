package dev.sporf.internal.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** May turn a request away before it costs anything. Each method returns false if it has answered the request. */
public interface Admission {
    /** Is asked of every request, before it is routed. */
    boolean admit(HttpServletRequest request, HttpServletResponse response) throws IOException;

    /**
     * Is asked once the route is known to be signed, before a key is reserved.
     *
     * @param request as the filter first saw it
     */
    boolean admitToKey(HttpServletRequest request, HttpServletResponse response) throws IOException;
}
