package dev.sporf.spring.autoconfigure;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.PathContainer;
import org.springframework.util.AntPathMatcher;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.condition.PathPatternsRequestCondition;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import org.springframework.web.util.pattern.PathPattern;

/** Path patterns, to be tried on a file's path where there is no request. */
record PathPatterns(List<PathPatterns.Route> routes) implements Predicate<String> {
    private static final AntPathMatcher ANT = new AntPathMatcher();

    /** Every scan tries every file, and a pattern's literal start spares it most of the matching. */
    record Route(String start, Predicate<String> matcher) {
        static Route of(PathPattern pattern) {
            // A percent sign would be decoded, and no attested file has one.
            return new Route(
                    startOf(pattern.getPatternString()),
                    path -> !path.contains("%") && pattern.matches(PathContainer.parsePath(path)));
        }

        boolean matches(String path) {
            return path.regionMatches(true, 0, start, 0, start.length()) && matcher.test(path);
        }

        private static String startOf(String pattern) {
            return pattern.replaceFirst("/?[{*?].*", "");
        }
    }

    static PathPatterns of(String property, List<String> patterns) {
        return new PathPatterns(patterns.stream()
                .map(pattern -> Route.of(SignedPaths.parse(property, pattern)))
                .toList());
    }

    /** Wherever a controller may answer a GET, whatever it asks of the query and the fields: a proof binds neither. */
    static PathPatterns ofControllers(ApplicationContext context) {
        return new PathPatterns(context.getBeansOfType(RequestMappingInfoHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                .filter(PathPatterns::answersGet)
                .flatMap(PathPatterns::routesOf)
                .toList());
    }

    @Override
    public boolean test(String path) {
        return routes.stream().anyMatch(route -> route.matches(path));
    }

    private static boolean answersGet(RequestMappingInfo mapping) {
        Set<RequestMethod> methods = mapping.getMethodsCondition().getMethods();
        return methods.isEmpty() || methods.contains(RequestMethod.GET);
    }

    private static Stream<Route> routesOf(RequestMappingInfo mapping) {
        PathPatternsRequestCondition parsed = mapping.getPathPatternsCondition();
        if (parsed != null) {
            return parsed.getPatterns().stream().map(Route::of);
        }
        return mapping.getPatternValues().stream()
                .map(pattern -> new Route(Route.startOf(pattern), path -> ANT.match(pattern, path)));
    }
}
