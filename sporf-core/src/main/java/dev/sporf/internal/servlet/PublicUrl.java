package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.signing.FieldText;
import dev.sporf.internal.signing.RequestFacts;
import dev.sporf.internal.signing.RequestHead;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.Enumeration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where clients see this server.
 *
 * @param scheme null when the request says it
 * @param authority null when the request says it
 * @param path without a slash at its end
 */
public record PublicUrl(@Nullable String scheme, @Nullable String authority, String path) {
    /** Set by Tomcat's {@code RemoteIpValve} and {@code RemoteIpFilter} when they trust the request's sender. */
    private static final String FORWARDED_BY_TOMCAT = "org.apache.tomcat.request.forwarded";

    private static final Pattern NAMES_HOST = Pattern.compile("(?i)\\bhost=");
    private static final int MOST_PORT_DIGITS = 5;

    public static PublicUrl of(@Nullable URI url) {
        if (url == null) {
            return new PublicUrl(null, null, "");
        }
        String path = URI.create(url.toASCIIString()).getRawPath().replaceFirst("/+$", "");
        return new PublicUrl(url.getScheme(), Protocol.authority(url.getScheme(), url.getHost(), url.getPort()), path);
    }

    /**
     * The request as the client sent it. The host is the one that forwarded-header handling has left. All else is the
     * container's own view, so that no header, such as {@code X-Forwarded-Prefix}, can change it.
     */
    public RequestFacts factsOf(HttpServletRequest request) {
        HttpServletRequest raw = Containers.own(request);
        String contextPath =
                FieldText.escapeNonAscii(request.getServletContext().getContextPath());
        String prefix = prefix(contextPath);
        String query = raw.getQueryString();
        return RequestFacts.of(
                new ServletRequestHead(raw),
                scheme == null ? request.getScheme() : scheme,
                authority(request),
                prefix + contextPath,
                prefix + FieldText.asWireBytes(raw.getRequestURI()),
                query == null ? "?" : "?" + FieldText.asWireBytes(query));
    }

    private String authority(HttpServletRequest request) {
        if (authority != null) {
            return authority;
        }
        String host = request.getServerName();
        boolean isBareIpv6 = host.indexOf(':') >= 0 && !host.startsWith("[");
        return Protocol.authority(request.getScheme(), isBareIpv6 ? "[" + host + "]" : host, port(request, host));
    }

    /** What a proxy strips. The URL may be written with the context path at its end, or without. */
    public String prefix(String contextPath) {
        return path.endsWith(contextPath) ? path.substring(0, path.length() - contextPath.length()) : path;
    }

    /**
     * Told of a scheme, Tomcat and Spring put its default port in the place of {@code Host}'s, and Tomcat drops the one
     * in {@code X-Forwarded-Host}. The client's URL had that port all the same.
     */
    private static int port(HttpServletRequest request, String host) {
        int port = request.getServerPort();
        HttpServletRequest raw = Containers.own(request);
        String field = naming(host, raw.getHeader("X-Forwarded-Host"));
        boolean wasDropped;
        if (field == null) {
            wasDropped = port == (request.isSecure() ? 443 : 80);
            field = wasDropped ? naming(host, raw.getHeader("Host")) : null;
        } else {
            wasDropped = request.getAttribute(FORWARDED_BY_TOMCAT) != null;
        }
        return wasDropped && field != null && field.length() > host.length() && !isPortForwarded(raw)
                ? Integer.parseInt(field.substring(host.length() + 1))
                : port;
    }

    private static boolean isPortForwarded(HttpServletRequest raw) {
        String forwarded = FieldValues.of(raw, "Forwarded");
        return raw.getHeader("X-Forwarded-Port") != null
                || (forwarded != null && NAMES_HOST.matcher(forwarded).find());
    }

    /** The field, if it is this host with or without a port. */
    private static @Nullable String naming(String host, @Nullable String field) {
        if (field == null || !field.regionMatches(true, 0, host, 0, host.length())) {
            return null;
        }
        return field.length() == host.length() || isColonAndPort(field, host.length()) ? field : null;
    }

    private static boolean isColonAndPort(String field, int from) {
        int digits = field.length() - from - 1;
        boolean is = field.charAt(from) == ':' && digits >= 1 && digits <= MOST_PORT_DIGITS;
        for (int i = from + 1; is && i < field.length(); i++) {
            is = field.charAt(i) >= '0' && field.charAt(i) <= '9';
        }
        return is;
    }

    private record ServletRequestHead(HttpServletRequest request) implements RequestHead {
        @Override
        public String method() {
            return request.getMethod();
        }

        @Override
        public Enumeration<String> names() {
            return request.getHeaderNames();
        }

        @Override
        public Enumeration<String> lines(String name) {
            return request.getHeaders(name);
        }
    }
}
