package dev.sporf.internal.servlet;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import org.jspecify.annotations.Nullable;

/** Recognises the requests of MockMvc, where there is no container and there may be no filters. */
public final class MockRequests {
    // By name, since this module links to no framework. Outside tests it is absent, and the check folds away.
    private static final @Nullable Class<?> MOCK = find("org.springframework.mock.web.MockHttpServletRequest");

    private MockRequests() {}

    public static boolean isMock(ServletRequest request) {
        return MOCK != null
                && (MOCK.isInstance(request)
                        || (request instanceof ServletRequestWrapper wrapper && wrapper.isWrapperFor(MOCK)));
    }

    private static @Nullable Class<?> find(String name) {
        try {
            return Class.forName(name, false, MockRequests.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }
}
