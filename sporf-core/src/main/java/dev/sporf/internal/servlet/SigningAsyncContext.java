package dev.sporf.internal.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs before a handler completes an async request itself, since no filter runs after that. */
final class SigningAsyncContext implements AsyncContext {
    private static final Logger log = LoggerFactory.getLogger(SigningAsyncContext.class);

    private final AsyncContext container;
    private final Exchange exchange;

    private SigningAsyncContext(AsyncContext container, Exchange exchange) {
        this.container = container;
        this.exchange = exchange;
    }

    /** Follows an async cycle that has just started. */
    static SigningAsyncContext start(AsyncContext container, Exchange exchange) {
        exchange.startedAsync();
        container.addListener(new Ending(exchange));
        return new SigningAsyncContext(container, exchange);
    }

    @Override
    public void complete() {
        try {
            exchange.finish();
        } catch (IOException e) {
            log.debug("A client left before its response was sent", e);
        } finally {
            container.complete();
        }
    }

    @Override
    public void addListener(AsyncListener listener) {
        container.addListener(new Relay(listener));
    }

    @Override
    public void addListener(AsyncListener listener, ServletRequest request, ServletResponse response) {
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
        container.dispatch();
    }

    @Override
    public void dispatch(String path) {
        container.dispatch(path);
    }

    @Override
    public void dispatch(ServletContext context, String path) {
        container.dispatch(context, path);
    }

    @Override
    public void start(Runnable task) {
        container.start(task);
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

    private record Ending(Exchange exchange) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            exchange.response().leaveToContainer();
            exchange.close();
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            exchange.response().timedOut();
        }

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
