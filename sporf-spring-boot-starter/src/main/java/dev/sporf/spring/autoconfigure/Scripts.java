package dev.sporf.spring.autoconfigure;

import static dev.sporf.internal.protocol.http.Protocol.RESOURCES;

import dev.sporf.StaticFiles;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;

/** Serves sporf.js, its parts and their source maps from the verifier's jar. They are public code, so they meet no login page. */
final class Scripts extends HttpFilter {
    private static final long serialVersionUID = 1L;

    static final String IN_JAR = "/META-INF/sporf/js/";
    static final String TYPE = "text/javascript;charset=UTF-8";

    /** Matched before any decoding. A part has its hash in its name. */
    private static final Pattern PATH = Pattern.compile(RESOURCES + "([a-z]++(\\.[0-9a-f]{8})?\\.js(?:\\.map)?)");

    /** Only those that exist, so it is no larger than the jar. */
    private final transient Map<String, Script> scripts = new ConcurrentHashMap<>();

    private final transient SingletonSupplier<Optional<StaticFiles>> attested;

    Scripts(Supplier<@Nullable StaticFiles> staticFiles) {
        attested = SingletonSupplier.of(() -> Optional.ofNullable(staticFiles.get()));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean isRead =
                request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        Matcher path = PATH.matcher(
                request.getRequestURI().substring(request.getContextPath().length()));
        Script script = isRead && path.matches() ? scripts.computeIfAbsent(path.group(1), Script::load) : null;
        if (script == null) {
            chain.doFilter(request, response);
            return;
        }
        response.setHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, "*");
        response.setHeader(
                HttpHeaders.CACHE_CONTROL, path.group(2) == null ? "no-cache" : "public, max-age=31536000, immutable");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.addHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
        // A static proof is of the decoded content, so an attested file's head will do for any coding.
        StaticFiles files = attested.obtain().orElse(null);
        boolean isRange = request.getHeader(HttpHeaders.RANGE) != null;
        if (files == null || !files.serve(isRange ? request : asHead(request), response, () -> {})) {
            script.serve(request, response);
        } else if (!isRange && response.getStatus() == HttpServletResponse.SC_OK) {
            script.write(request, response);
        }
    }

    private static HttpServletRequest asHead(HttpServletRequest request) {
        return new HttpServletRequestWrapper(request) {
            @Override
            public String getMethod() {
                return "HEAD";
            }
        };
    }
}
