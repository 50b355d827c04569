package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.settings.Settings;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Matches a property's patterns against the path within the application. */
final class SignedPaths implements Predicate<HttpServletRequest> {
    private final List<PathPattern> patterns;

    /** What is signed whatever the handler: {@code sporf.paths}, and more for a verifier that checks a whole site. */
    static Predicate<HttpServletRequest> of(SporfProperties properties) {
        SignedPaths always = new SignedPaths(Settings.PATHS.name(), properties.get(Settings.PATHS));
        SignedPaths onRequest =
                new SignedPaths(Settings.VERIFIER_PATHS.name(), properties.get(Settings.VERIFIER_PATHS));
        return onRequest.patterns.isEmpty()
                ? always
                : always.or(request -> request.getHeader(SignedFields.NONCE) != null && onRequest.test(request));
    }

    private SignedPaths(String property, List<String> patterns) {
        this.patterns =
                patterns.stream().map(pattern -> parse(property, pattern)).toList();
    }

    @Override
    public boolean test(HttpServletRequest request) {
        if (patterns.isEmpty()) {
            return false;
        }
        try {
            PathContainer path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                    .pathWithinApplication();
            return patterns.stream().anyMatch(pattern -> pattern.matches(path));
        } catch (IllegalArgumentException e) {
            return false; // No route matches a path that does not parse.
        }
    }

    static PathPattern parse(String property, String pattern) {
        PathPatternParser parser = PathPatternParser.defaultInstance;
        try {
            return parser.parse(parser.initFullPathPattern(pattern.strip()));
        } catch (PatternParseException e) {
            throw new IllegalArgumentException(property + " has the pattern " + pattern + ": " + e.getMessage());
        }
    }
}
