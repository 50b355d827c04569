package dev.sporf.internal.servlet;

import dev.sporf.internal.http.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where clients see this server.
 *
 * @param scheme null when the request says it
 * @param authority null when the request says it
 * @param path without a slash at its end
 */
public record PublicUrl(@Nullable String scheme, @Nullable String authority, String path) {
    public static PublicUrl of(@Nullable URI url) {
        if (url == null) {
            return new PublicUrl(null, null, "");
        }
        String path = URI.create(url.toASCIIString()).getRawPath().replaceFirst("/+$", "");
        return new PublicUrl(url.getScheme(), Protocol.authority(url.getScheme(), url.getHost(), url.getPort()), path);
    }

    String scheme(HttpServletRequest request) {
        return scheme == null ? request.getScheme() : scheme;
    }

    String authority(HttpServletRequest request) {
        if (authority != null) {
            return authority;
        }
        String host = request.getServerName();
        boolean isBareIpv6 = host.indexOf(':') >= 0 && !host.startsWith("[");
        return Protocol.authority(request.getScheme(), isBareIpv6 ? "[" + host + "]" : host, request.getServerPort());
    }

    /** What a proxy strips. The URL may be written with the context path at its end, or without. */
    String prefix(String contextPath) {
        return path.endsWith(contextPath) ? path.substring(0, path.length() - contextPath.length()) : path;
    }
}
