package dev.sporf.spring.autoconfigure;

import static dev.sporf.internal.protocol.http.Protocol.RESOURCES;

import dev.sporf.StaticFiles;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.Verifier;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.context.request.ServletWebRequest;

/** Serves sporf.js and its modules from the verifier's jar. They are public code, so they meet no login page. */
final class Scripts extends HttpFilter {
    private static final long serialVersionUID = 1L;

    static final String IN_JAR = "/META-INF/sporf/js/";
    static final String TYPE = "text/javascript;charset=UTF-8";

    /** Matched before any decoding. A directory's name has no dot, so no path can climb. */
    private static final Pattern PATH = Pattern.compile(RESOURCES + "((?:[a-z0-9-]++/)?[a-z0-9-]++\\.js)");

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
        Script script = isRead && path.matches() ? scripts.computeIfAbsent(path.group(1), Scripts::load) : null;
        if (script == null) {
            chain.doFilter(request, response);
            return;
        }
        response.setHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, "*");
        // The URLs outlive a release, and modules of two releases must not meet.
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
        response.setHeader("X-Content-Type-Options", "nosniff");
        Optional<StaticFiles> files = attested.obtain();
        if (files.isEmpty() || !files.get().serve(request, response, () -> {})) {
            script.serve(request, response);
        }
    }

    private static @Nullable Script load(String name) {
        try (InputStream in = Verifier.class.getResourceAsStream(IN_JAR + name)) {
            return in == null ? null : new Script(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + " from the verifier's jar", e);
        }
    }

    private static final class Script {
        private final byte[] source;
        private final String etag;

        Script(byte[] source) {
            this.source = source;
            // Weak, since Tomcat does not compress what has a strong one.
            this.etag = "W/\"" + Sha256.of(source) + "\"";
        }

        void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
            if (new ServletWebRequest(request, response).checkNotModified(etag)) {
                return;
            }
            response.setContentType(TYPE);
            response.setContentLength(source.length);
            if (request.getMethod().equals("GET")) {
                response.getOutputStream().write(source);
            }
        }
    }
}
