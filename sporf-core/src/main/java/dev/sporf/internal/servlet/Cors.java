package dev.sporf.internal.servlet;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets Sporf's fields cross origins. Whether an origin may call at all stays the application's decision. */
public final class Cors {
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final String ALLOW_CREDENTIALS = "Access-Control-Allow-Credentials";
    private static final String ALLOW_HEADERS = "Access-Control-Allow-Headers";
    private static final String EXPOSE_HEADERS = "Access-Control-Expose-Headers";
    private static final String REQUEST_HEADERS = "Access-Control-Request-Headers";
    private static final Set<String> OUR_REQUEST_FIELDS = Set.of(
            "sporf-nonce",
            "sporf-lease",
            "sporf-solution",
            "sporf-bind",
            "sporf-bind-salt",
            "content-digest",
            "last-event-id");
    private static final String EXPOSED = "Signature, Signature-Input, Unencoded-Digest, X-Attest-URL, Sporf-Subject,"
            + " Sporf-Stream, Sporf-Unbound, Sporf-Bind, Sporf-Bind-Salt, Sporf-Sources, Content-Disposition, Location";

    private Cors() {}

    public static boolean isPreflight(HttpServletRequest request) {
        return request.getMethod().equals("OPTIONS") && request.getHeader("Access-Control-Request-Method") != null;
    }

    /** Allows our fields, and shows the application the preflight that it would have got without Sporf. */
    static void filterPreflight(HttpServletRequest preflight, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String asked = Objects.requireNonNullElse(FieldValues.of(preflight, REQUEST_HEADERS), "");
        List<String> ours = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String field : asked.toLowerCase(Locale.ROOT).split(",", -1)) {
            (OUR_REQUEST_FIELDS.contains(field.strip()) ? ours : others).add(field.strip());
        }
        if (ours.isEmpty()) {
            chain.doFilter(preflight, response);
            return;
        }
        List<String> lines = others.isEmpty() ? List.of() : List.of(String.join(",", others));
        chain.doFilter(new Asking(preflight, lines), new Allowing(response, String.join(", ", ours)));
    }

    /** Lets a page that may read the response read what it needs to verify it: our fields, and the proofs. */
    public static void shareWithAllowedOrigin(HttpServletResponse response, AllowedOrigins origins) {
        String origin = response.getHeader(ALLOW_ORIGIN);
        if (origin != null) {
            response.addHeader(EXPOSE_HEADERS, EXPOSED);
            origins.allow(origin, "true".equals(response.getHeader(ALLOW_CREDENTIALS)));
        }
    }

    /** Opens a proof to the request's origin, unless the application's own rules have already spoken. */
    public static void shareProof(HttpServletRequest request, HttpServletResponse response, AllowedOrigins origins) {
        if (!response.getHeaders("Vary").contains("Origin")) {
            response.addHeader("Vary", "Origin");
        }
        String origin = request.getHeader("Origin");
        if (origin != null && !response.containsHeader(ALLOW_ORIGIN) && origins.allows(origin)) {
            response.setHeader(ALLOW_ORIGIN, origin);
            if (origins.allowsCredentials(origin)) {
                response.setHeader(ALLOW_CREDENTIALS, "true");
            }
        }
    }

    /**
     * Lets any page read a refusal and its puzzle, which tell of nothing but the load. It can come before the application's rules
     * have spoken, and they still decide on the preflight of the request that brings the solution.
     */
    public static void shareRefusal(HttpServletRequest request, HttpServletResponse response) {
        String origin = request.getHeader("Origin");
        if (origin != null && !response.containsHeader(ALLOW_ORIGIN)) {
            response.setHeader(ALLOW_ORIGIN, origin);
            response.setHeader(ALLOW_CREDENTIALS, "true");
        }
        if (response.containsHeader(ALLOW_ORIGIN)) {
            response.addHeader(EXPOSE_HEADERS, "Sporf-Puzzle, Retry-After");
        }
    }

    /** Answers the preflight of a page that sends a token for its proofs. */
    public static void answerProofPreflight(HttpServletRequest preflight, HttpServletResponse response) {
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        String asked = FieldValues.of(preflight, REQUEST_HEADERS);
        if (asked != null && response.containsHeader(ALLOW_ORIGIN)) {
            response.addHeader(ALLOW_HEADERS, asked);
        }
    }

    /** Lists our fields from the start, since a preflight's answer is flushed at once, and keeps them listed. */
    private static final class Allowing extends HttpServletResponseWrapper {
        private final String ours;

        Allowing(HttpServletResponse response, String ours) {
            super(response);
            this.ours = ours;
            response.addHeader(ALLOW_HEADERS, ours);
        }

        @Override
        public void setHeader(String name, @Nullable String value) {
            super.setHeader(name, value);
            if (ALLOW_HEADERS.equalsIgnoreCase(name)) {
                super.addHeader(name, ours);
            }
        }
    }

    private static final class Asking extends HttpServletRequestWrapper {
        private final List<String> lines;

        Asking(HttpServletRequest preflight, List<String> lines) {
            super(preflight);
            this.lines = lines;
        }

        @Override
        public @Nullable String getHeader(String name) {
            Enumeration<String> values = getHeaders(name);
            return values.hasMoreElements() ? values.nextElement() : null;
        }

        @Override
        public Enumeration<String> getHeaders(String name) {
            return REQUEST_HEADERS.equalsIgnoreCase(name) ? Collections.enumeration(lines) : super.getHeaders(name);
        }
    }
}
