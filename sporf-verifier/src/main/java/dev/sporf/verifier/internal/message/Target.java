package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request's URL, cut into the parts that are signed. The path and query are neither decoded nor normalised, and may
 * hold what {@link URI} refuses. User info and a fragment never go on the wire, and are dropped.
 *
 * @param query with its question mark; empty if the URL has none
 */
public record Target(String scheme, String authority, String path, String query) {
    private static final Pattern URL = Pattern.compile("((?i)https?)://([^/?#]*+)(.*+)", Pattern.DOTALL);
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(\\[[0-9A-Za-z:.%]++]|[!-~&&[^\\[\\]:\\\\]]++)(?::([0-9]{1,5})?)?");
    private static final int MAX_PORT = 65_535;

    public static Target parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new MalformedException("expected an absolute http or https URL");
        }
        String scheme = parts.group(1).toLowerCase(Locale.ROOT);
        String hostAndPort = parts.group(2).substring(parts.group(2).lastIndexOf('@') + 1);
        return at(scheme, authority(scheme, hostAndPort), parts.group(3));
    }

    /** @param rest what follows a URL's authority */
    private static Target at(String scheme, String authority, String rest) {
        int fragment = rest.indexOf('#');
        String sent = fragment < 0 ? rest : rest.substring(0, fragment);
        int query = sent.indexOf('?');
        String path = query < 0 ? sent : sent.substring(0, query);
        return new Target(scheme, authority, path.isEmpty() ? "/" : path, sent.substring(path.length()));
    }

    /** The URL as java.net.http sends it, with what is not ASCII percent-encoded. */
    public static Target of(URI uri) {
        return parse(uri.toASCIIString());
    }

    /** In the policy's form: lower case, without a default port. */
    public String origin() {
        return scheme + "://" + authority;
    }

    public String url() {
        return origin() + path + query;
    }

    /** Where a reference in a response's field leads from here. */
    public Target resolve(String reference) {
        if (reference.isEmpty() || reference.startsWith("#")) {
            return this;
        } else if (reference.startsWith("?")) {
            return parse(origin() + path + reference);
        } else if (reference.startsWith("//")) {
            return parse(scheme + ":" + reference);
        } else if (reference.startsWith("/")) {
            return at(scheme, authority, reference);
        }
        return of(toUri(origin() + path).resolve(toUri(reference)));
    }

    /**
     * This URL, to be sent.
     *
     * @throws MalformedException if java.net.http cannot send this URL
     */
    public URI toUri() {
        URI uri = toUri(url());
        if (uri.getHost() == null) {
            throw new MalformedException("expected a URL with a valid host name");
        }
        return uri;
    }

    private static URI toUri(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new MalformedException("expected a URL: " + e.getReason(), e);
        }
    }

    private static String authority(String scheme, String hostAndPort) {
        Matcher parts = HOST_AND_PORT.matcher(hostAndPort);
        if (!parts.matches()) {
            throw new MalformedException("expected a URL with a host in ASCII, and a port in digits");
        }
        int port = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        if (port > MAX_PORT) {
            throw new MalformedException("expected a URL with a port up to " + MAX_PORT);
        }
        return Protocol.authority(scheme, parts.group(1), port);
    }
}
