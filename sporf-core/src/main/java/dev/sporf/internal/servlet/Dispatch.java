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
        Exchange exchange = Exchange.of(request);
        if (exchange != null) {
            resume(exchange, request, response, chain);
        } else if (Cors.isPreflight(request)) {
            Cors.filterPreflight(request, response, chain);
        } else if (request.getDispatcherType() != DispatcherType.REQUEST || ProofResources.isFor(request)) {
            chain.doFilter(request, response);
        } else {
            exchange = Exchange.open(signing, request, response);
            run(exchange, signed.test(request), exchange.request(), exchange.response(), chain);
        }
    }

    private static void resume(
            Exchange exchange, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (exchange.isDispatching()) {
            chain.doFilter(request, response);
            // A container may close its response behind our back after a forward. Another wrapper may hold more bytes.
            if (response instanceof ExchangeResponse && !exchange.isAsync()) {
                exchange.finish();
            }
        } else {
            run(exchange, false, exchange.rewrap(request), exchange.rewrap(response), chain);
        }
    }

    private static void run(
            Exchange exchange,
            boolean begin,
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain)
            throws IOException, ServletException {
        exchange.enterDispatch();
        try {
            if (!begin || exchange.begin(request)) {
                chain.doFilter(request, response);
            }
            if (!exchange.isAsync()) {
                exchange.finish();
            }
        } catch (IOException | ServletException | RuntimeException e) {
            if (!exchange.recover(e)) {
                throw e;
            }
        } finally {
            exchange.leaveDispatch();
        }
    }
}
