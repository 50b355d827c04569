package dev.sporf.spring.autoconfigure;

import dev.sporf.ProofServlet;
import dev.sporf.internal.servlet.proofs.ProofEndpoint;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.CorsConfiguration;

/** Answers for proofs on the spot, so that they meet no login page. That skips the application's CORS handling too. */
final class PublicProofs implements Filter {
    private final ProofServlet servlet;
    private final SingletonSupplier<List<CorsConfiguration>> corsRules;

    PublicProofs(ProofServlet servlet, Supplier<List<CorsConfiguration>> corsRules) {
        this.servlet = servlet;
        this.corsRules = SingletonSupplier.of(corsRules);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String origin = ((HttpServletRequest) request).getHeader(HttpHeaders.ORIGIN);
        if (origin != null && corsRules.obtain().stream().anyMatch(rule -> rule.checkOrigin(origin) != null)) {
            ((HttpServletResponse) response).setHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        }
        ProofEndpoint.markUnguarded(request);
        servlet.service(request, response);
    }
}
