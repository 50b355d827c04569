package dev.sporf;

import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The paths that are signed, or that a servlet other than the default one answers. */
record ServletRoutes(List<String> patterns) implements Predicate<String> {
    private static final String EVERY_PATH = "/*";
    private static final String SIGNS_EVERY_PATH = "signsEveryPath";

    /** The filter's mappings cannot tell this, since its later dispatches have that pattern in any case. */
    static void noteSigned(FilterRegistration signing, String... urlPatterns) {
        if (List.of(urlPatterns).contains(EVERY_PATH)) {
            signing.setInitParameter(SIGNS_EVERY_PATH, "true");
        }
    }

    static ServletRoutes of(ServletContext context) {
        List<String> patterns = new ArrayList<>();
        context.getServletRegistrations().values().forEach(servlet -> patterns.addAll(servlet.getMappings()));
        patterns.remove("/");
        FilterRegistration signing = context.getFilterRegistration("sporf");
        if (signing != null) {
            if (signing.getInitParameter(SIGNS_EVERY_PATH) != null) {
                throw new IllegalStateException("SporfFilter is installed for /*, so any static file could stand in"
                        + " for a signed answer. Install it for narrower patterns, such as /api/*");
            }
            List<String> signed = new ArrayList<>(signing.getUrlPatternMappings());
            signed.remove(EVERY_PATH); // The mapping of its later dispatches.
            patterns.addAll(signed);
        }
        return new ServletRoutes(patterns);
    }

    @Override
    public boolean test(String path) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, path));
    }

    private static boolean matches(String pattern, String path) {
        if (pattern.endsWith("/*")) {
            return (path + "/").startsWith(pattern.substring(0, pattern.length() - 1));
        } else if (pattern.startsWith("*.")) {
            return path.endsWith(pattern.substring(1));
        }
        return path.equals(pattern.isEmpty() ? "/" : pattern);
    }
}
