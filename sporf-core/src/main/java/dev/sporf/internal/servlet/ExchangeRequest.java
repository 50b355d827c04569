package dev.sporf.internal.servlet;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.servlet.body.RequestBody;
import dev.sporf.internal.servlet.body.RequestStream;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.servlet.stream.Login;
import dev.sporf.internal.signing.FieldText;
import dev.sporf.internal.signing.RequestFacts;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpSession;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request that a handler sees. On a signed route it asks for the whole body, and its async cycles are followed. */
final class ExchangeRequest extends HttpServletRequestWrapper {
    private static final List<String> RANGE_FIELDS = List.of("Range", "If-Range");
    private static final List<String> REVALIDATION_FIELDS = List.of("If-None-Match", "If-Modified-Since");

    private final ServletExchange exchange;
    private final HttpServletRequest firstSeen;
    private final @Nullable RequestBody body;
    private @Nullable AsyncContext async;
    private volatile boolean shownSession;

    ExchangeRequest(HttpServletRequest request, ServletExchange exchange) {
        super(request);
        this.exchange = exchange;
        this.firstSeen = request;
        this.body = RequestBody.follow(request);
    }

    HttpServletRequest asFirstSeen() {
        return firstSeen;
    }

    /** Reads the body to its end, and throws unless it is the one that the client vouched for. */
    void checkBody() {
        if (body != null) {
            body.check(this, exchange.signing().limits());
        }
    }

    /** Calls a listener as a container would: on a thread of its own, once the dispatch that set it has ended. */
    void callListener(Runnable call) {
        AsyncContext context = getAsyncContext();
        exchange.turn().afterDispatch(() -> context.start(call));
    }

    void closeBody() {
        if (body != null) {
            body.leaveFilter();
        }
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        return body == null
                ? super.getInputStream()
                : new RequestStream(super.getInputStream(), body, this::callListener);
    }

    @Override
    public BufferedReader getReader() throws IOException {
        return body == null || body.isTapped() ? super.getReader() : body.reader(this);
    }

    @Override
    public @Nullable String getHeader(String name) {
        return isHidden(name) ? null : super.getHeader(name);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return isHidden(name) ? Collections.emptyEnumeration() : super.getHeaders(name);
    }

    @Override
    public long getDateHeader(String name) {
        return isHidden(name) ? -1 : super.getDateHeader(name);
    }

    @Override
    public Enumeration<String> getHeaderNames() {
        if (exchange.client() == null) {
            return super.getHeaderNames();
        }
        List<String> names = Collections.list(super.getHeaderNames());
        names.removeIf(this::isHidden);
        return Collections.enumeration(names);
    }

    @Override
    public String getContextPath() {
        RequestFacts client = exchange.client();
        return client != null && hasForwardedPrefix() ? client.contextPath() : super.getContextPath();
    }

    @Override
    public String getRequestURI() {
        if (exchange.client() == null || !hasForwardedPrefix()) {
            return super.getRequestURI();
        }
        return getContextPath()
                + super.getRequestURI().substring(super.getContextPath().length());
    }

    @Override
    @SuppressWarnings("JdkObsolete") // The servlet API's own return type.
    public StringBuffer getRequestURL() {
        RequestFacts client = exchange.client();
        if (client == null || !hasForwardedPrefix()) {
            return super.getRequestURL();
        }
        return new StringBuffer(client.ownOrigin() + getRequestURI());
    }

    @Override
    public @Nullable Object getAttribute(String name) {
        Object value = super.getAttribute(name);
        RequestFacts client = exchange.client();
        // Spring puts the header's prefix into the path that an error page shows.
        boolean isErrorPath = value != null && RequestDispatcher.ERROR_REQUEST_URI.equals(name);
        return client != null && isErrorPath && hasForwardedPrefix() ? client.path() : value;
    }

    @Override
    public HttpSession getSession() {
        return requireNonNull(getSession(true));
    }

    @Override
    public @Nullable HttpSession getSession(boolean create) {
        HttpSession session = super.getSession(create);
        if (session != null) {
            exchange.request().shownSession = true;
        }
        return session;
    }

    /** Whether the application has been given a session, in any dispatch. */
    boolean hasShownSession() {
        return shownSession;
    }

    @Override
    public void logout() throws ServletException {
        super.logout();
        HttpSession session = super.getSession(false);
        if (session != null) {
            Login.noteLogout(session);
        }
    }

    @Override
    public AsyncContext startAsync() {
        // The container's own pair would let the handler write around the held body.
        return exchange.client() == null ? follow(super.startAsync()) : startAsync(this, exchange.response());
    }

    @Override
    public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
        return follow(super.startAsync(request, response));
    }

    @Override
    public AsyncContext getAsyncContext() {
        AsyncContext containers = super.getAsyncContext();
        return async == null ? containers : async;
    }

    private AsyncContext follow(AsyncContext started) {
        AsyncContext followed = SigningAsyncContext.start(started, exchange);
        async = followed;
        return followed;
    }

    private boolean isHidden(String name) {
        RequestFacts client = exchange.client();
        if (client == null) {
            return false;
        }
        // On a write, If-None-Match is a precondition and never leads to a 304.
        return FieldText.isAmong(name, RANGE_FIELDS)
                || (client.nonce() != null && client.isRead() && FieldText.isAmong(name, REVALIDATION_FIELDS));
    }

    /** A header's prefix would reach signed redirects and links, so the configured one takes its place. */
    private boolean hasForwardedPrefix() {
        return getRequest() instanceof ServletRequestWrapper
                && !super.getContextPath().equals(Containers.own(this).getContextPath());
    }
}
