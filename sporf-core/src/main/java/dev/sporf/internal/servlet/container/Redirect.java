package dev.sporf.internal.servlet.container;

import dev.sporf.internal.signing.RequestFacts;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the container's response during a redirect, which the container would commit at once. The call still
 * passes the wrappers of earlier filters, and the container still spells the location.
 */
public final class Redirect extends HttpServletResponseWrapper {
    private static final String LOCATION = "Location";
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:");

    /** One of the wrapped response's {@code send} methods, with its arguments. */
    public interface Call {
        void send() throws IOException;
    }

    private final HttpServletResponse container;
    private final HttpServletRequest request;

    private Redirect(HttpServletResponse container, HttpServletRequest request) {
        super(container);
        this.container = container;
        this.request = request;
    }

    /** Leaves the status and fields that the call would have sent, and sends nothing. */
    public static void make(
            HttpServletResponseWrapper response,
            HttpServletRequest request,
            RequestFacts client,
            @Nullable String given,
            Call call)
            throws IOException {
        ServletResponseWrapper last = response;
        while (last.getResponse() instanceof ServletResponseWrapper next) {
            last = next;
        }
        HttpServletResponse container = (HttpServletResponse) last.getResponse();
        last.setResponse(new Redirect(container, Containers.own(request)));
        try {
            call.send();
        } finally {
            last.setResponse(container);
        }
        String spelt = container.getHeader(LOCATION);
        if (given != null && spelt != null && isMisled(given, spelt, request, client)) {
            container.setHeader(LOCATION, given); // The client resolves it against the URL that is signed.
        }
    }

    @Override
    public void sendRedirect(String location) {
        sendRedirect(location, SC_FOUND, true);
    }

    @Override
    public void sendRedirect(String location, int status) {
        sendRedirect(location, status, true);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) {
        sendRedirect(location, SC_FOUND, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) {
        if (TomcatResponse.isBehind(container)) {
            TomcatResponse.redirect(container, location, status);
        } else {
            setHeader(LOCATION, JettyResponse.answers(request) ? JettyResponse.location(request, location) : location);
            setStatus(status);
        }
    }

    @Override
    public void flushBuffer() {} // How a wrapper that makes the redirect itself would commit it.

    /** Whether a location was completed with a host or a prefix that is not the client's, as a hop can bring about. */
    private static boolean isMisled(String given, String spelt, HttpServletRequest request, RequestFacts client) {
        if (SCHEME.matcher(given).lookingAt()) {
            return false;
        }
        if (!given.startsWith("/") && !request.getContextPath().equals(client.contextPath())) {
            return true;
        }
        String start = given.startsWith("//") ? client.scheme() + ":" : client.ownOrigin() + "/";
        return SCHEME.matcher(spelt).lookingAt() && !spelt.regionMatches(true, 0, start, 0, start.length());
    }
}
