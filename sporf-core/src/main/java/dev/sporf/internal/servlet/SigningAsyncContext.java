package dev.sporf.internal.servlet;

import dev.sporf.internal.servlet.stream.SignedStream;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Signs before a handler completes an async request itself, since no filter runs after that. */
final class SigningAsyncContext implements AsyncContext {
    private final AsyncContext container;
    private final ServletExchange exchange;

    private SigningAsyncContext(AsyncContext container, ServletExchange exchange) {
        this.container = container;
        this.exchange = exchange;
    }

    /** Follows an async cycle that has just started. */
    static SigningAsyncContext start(AsyncContext container, ServletExchange exchange) {
        exchange.startedAsync(container);
        exchange.cycle().addListener();
        container.addListener(new Ending(exchange));
        return new SigningAsyncContext(container, exchange);
    }

    @Override
    public void complete() {
        if (exchange.response().isHolding() && exchange.turn().excludesCaller()) {
            return; // Too late: the container is ending the request, with an answer that is still to be signed.
        }
        if (exchange.cycle().end()) {
            exchange.turn().afterDispatch(() -> {
                try {
                    exchange.complete(container);
                } finally {
                    exchange.response().leaveToContainer(); // After a failed write, Jetty calls no listener.
                }
            });
        }
    }

    @Override
    public void addListener(AsyncListener listener) {
        exchange.cycle().addListener();
        container.addListener(new Relay(listener));
    }

    @Override
    public void addListener(AsyncListener listener, ServletRequest request, ServletResponse response) {
        exchange.cycle().addListener();
        container.addListener(new Relay(listener), request, response);
    }

    @Override
    public ServletRequest getRequest() {
        return container.getRequest();
    }

    @Override
    public ServletResponse getResponse() {
        return container.getResponse();
    }

    @Override
    public boolean hasOriginalRequestAndResponse() {
        return container.hasOriginalRequestAndResponse();
    }

    @Override
    public void dispatch() {
        if (exchange.cycle().end()) {
            container.dispatch();
        }
    }

    @Override
    public void dispatch(String path) {
        if (exchange.cycle().end()) {
            container.dispatch(path);
        }
    }

    @Override
    public void dispatch(ServletContext context, String path) {
        if (exchange.cycle().end()) {
            container.dispatch(context, path);
        }
    }

    @Override
    public void start(Runnable task) {
        container.start(exchange.provenance().carry(task));
    }

    @Override
    public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
        return container.createListener(type);
    }

    @Override
    public void setTimeout(long timeout) {
        container.setTimeout(timeout);
    }

    @Override
    public long getTimeout() {
        return container.getTimeout();
    }

    /** Tomcat ends a time-out that nobody answers with a bare 500, which passes no filter. An error page does. */
    private static void afterListener(ServletExchange exchange) throws IOException {
        ExchangeResponse response = exchange.response();
        SignedStream events = exchange.events();
        if (!exchange.cycle().isUnansweredAfterListener()) {
            return;
        }
        if (events != null) {
            events.cut();
            exchange.abortIfFailed();
        } else if (response.isHolding()) {
            response.leaveToContainer();
            response.sendError(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        }
    }

    /** Gives a listener this context in place of the container's, so that its {@code complete} signs too. */
    private final class Relay implements AsyncListener {
        private final AsyncListener listener;

        Relay(AsyncListener listener) {
            this.listener = listener;
        }

        @Override
        public void onComplete(AsyncEvent event) throws IOException {
            listener.onComplete(ours(event));
        }

        @Override
        public void onTimeout(AsyncEvent event) throws IOException {
            listener.onTimeout(ours(event));
            afterListener(exchange);
        }

        @Override
        public void onError(AsyncEvent event) throws IOException {
            listener.onError(ours(event));
        }

        @Override
        public void onStartAsync(AsyncEvent event) throws IOException {
            listener.onStartAsync(ours(event));
        }

        private AsyncEvent ours(AsyncEvent event) {
            AsyncContext context = new SigningAsyncContext(event.getAsyncContext(), exchange);
            return new AsyncEvent(
                    context, event.getSuppliedRequest(), event.getSuppliedResponse(), event.getThrowable());
        }
    }

    private record Ending(ServletExchange exchange) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            exchange.turn().end();
            exchange.response().leaveToContainer();
            exchange.close();
        }

        @Override
        public void onTimeout(AsyncEvent event) throws IOException {
            interrupt();
            afterListener(exchange);
        }

        @Override
        public void onError(AsyncEvent event) {
            exchange.failEvents();
            interrupt();
        }

        @Override
        public void onStartAsync(AsyncEvent event) {}

        private void interrupt() {
            exchange.turn().seize();
            exchange.response().stream().timedOut();
        }
    }
}
