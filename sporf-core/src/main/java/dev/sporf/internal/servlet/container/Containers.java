package dev.sporf.internal.servlet.container;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Finds what is behind the wrappers of a request or a response. */
public final class Containers {
    // By name, since this module links to no framework. Outside tests it is absent, and the check folds away.
    private static final @Nullable Class<?> MOCK = find("org.springframework.mock.web.MockHttpServletRequest");

    private Containers() {}

    /** The container's own request. */
    public static HttpServletRequest own(ServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper
                ? own(wrapper.getRequest())
                : (HttpServletRequest) request;
    }

    /** The container's own response. */
    public static HttpServletResponse own(ServletResponse response) {
        return response instanceof ServletResponseWrapper wrapper
                ? own(wrapper.getResponse())
                : (HttpServletResponse) response;
    }

    /** Whether it is one of MockMvc's, where there is no container and there may be no filters. */
    public static boolean isMock(ServletRequest request) {
        return MOCK != null
                && (MOCK.isInstance(request)
                        || (request instanceof ServletRequestWrapper wrapper && wrapper.isWrapperFor(MOCK)));
    }

    private static @Nullable Class<?> find(String name) {
        try {
            return Class.forName(name, false, Containers.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }
}
