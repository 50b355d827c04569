package dev.sporf.internal.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Predicate;

/** One pass through the filter. A request makes several when it goes async or ends on an error page. */
public final class Dispatch {
    private Dispatch() {}

    public static void filter(
            Signing signing,
            Predicate<HttpServletRequest> signed,
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain)
            throws IOException, ServletException {
        ServletExchange exchange = ServletExchange.of(request);
        if (exchange != null) {
            resume(exchange, request, response, chain);
        } else if (Cors.isPreflight(request)) {
            Cors.filterPreflight(request, response, chain);
        } else if (request.getDispatcherType() != DispatcherType.REQUEST || Routes.isForProofs(request)) {
            chain.doFilter(request, response);
        } else if (signing.admission().admit(request, response)) {
            exchange = ServletExchange.open(signing, request, response);
            run(exchange, signed.test(request), exchange.request(), exchange.response(), chain);
        }
    }

    private static void resume(
            ServletExchange exchange, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (exchange.turn().isDispatching()) {
            forward(exchange, request, response, chain);
            return;
        }
        if (request.getDispatcherType() == DispatcherType.ERROR) {
            exchange.response().leaveToContainer(); // After a time-out or an Error, nothing has yet said so.
        }
        run(exchange, false, exchange.rewrap(request), exchange.rewrap(response), chain);
    }

    private static void forward(
            ServletExchange exchange, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getDispatcherType() != DispatcherType.FORWARD) {
            chain.doFilter(request, response);
            return;
        }
        Turn turn = exchange.turn();
        exchange.response().beginForward();
        chain.doFilter(request, response);
        if (!turn.isSuspending() && exchange.events() != null) {
            exchange.finish();
        }
        if (turn.isSuspending() || !exchange.response().isHolding()) {
            return;
        }
        // A container may now close its own response behind our back. A wrapper that keeps the close has more to write.
        close(response);
        if (exchange.response().state().phase() == ExchangeState.Phase.WHOLE) {
            exchange.finish();
        }
    }

    private static void close(HttpServletResponse response) throws IOException {
        try {
            response.getOutputStream().close();
        } catch (IllegalStateException usingWriter) {
            response.getWriter().close();
        }
    }

    private static void run(
            ServletExchange exchange,
            boolean begin,
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain)
            throws IOException, ServletException {
        Turn turn = exchange.turn();
        turn.enterDispatch(request.getDispatcherType() == DispatcherType.ERROR);
        try {
            if (!begin || exchange.begin(request)) {
                chain.doFilter(request, response);
            }
            if (exchange.client() != null && !turn.isSuspending() && request.isAsyncStarted()) {
                // Started on the container's own request. What is held so far is not the answer.
                var unused = SigningAsyncContext.start(request.getAsyncContext(), exchange);
            }
            if (!turn.isSuspending()) {
                exchange.finish();
            }
        } catch (IOException | ServletException | RuntimeException e) {
            if (!exchange.recover(e)) {
                throw e;
            }
        } finally {
            if (!turn.isSuspending()) {
                exchange.response().leaveToContainer(); // Frees the body, which after an Error is still held.
            }
            exchange.leaveDispatch();
        }
    }
}
