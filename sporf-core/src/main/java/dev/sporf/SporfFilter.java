package dev.sporf;

import dev.sporf.internal.servlet.Dispatch;
import dev.sporf.internal.servlet.Door;
import dev.sporf.internal.servlet.PublicUrl;
import dev.sporf.internal.servlet.ServletExchange;
import dev.sporf.internal.servlet.Signing;
import dev.sporf.internal.servlet.body.BodyLimits;
import dev.sporf.internal.servlet.body.BodyListener;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.signing.FailurePolicy;
import dev.sporf.internal.sources.RequestSources;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.function.Predicate;

/**
 * Signs responses. It holds a signed response back until it is whole, signs server-sent events one by one, and passes
 * every other response straight through.
 *
 * <p>{@link #install} sets it up in a plain servlet container. To register it yourself, put it ahead of every filter
 * that reads a request's body or writes a response, with async support, for {@link #dispatcherTypes()}.
 */
public final class SporfFilter implements Filter {
    private static final String ABSENT = "This route must be signed, but SporfFilter did not see the request. Map the"
            + " filter to this path, or, in a test that leaves filters out, set sporf.enabled=false.";

    private final Door door;
    private final Signing signing;
    private final Predicate<HttpServletRequest> signed;

    private SporfFilter(Builder builder) {
        door = builder.sporf.frontend().door();
        signed = builder.signed;
        Frontend frontend = builder.sporf.frontend();
        WebSettings settings = frontend.settings().web();
        signing = new Signing(
                frontend.gate(),
                frontend.puzzles().routes(),
                frontend.backend().signer(),
                frontend.origins(),
                frontend.streams(),
                PublicUrl.of(settings.publicUrl()),
                builder.subjects::subject,
                new BodyLimits(settings.maxBodySize(), builder.maxFormSize, builder.maxUploadSize),
                settings.onFailure() == OnFailure.UNSIGNED ? FailurePolicy.SEND_UNSIGNED : FailurePolicy.REFUSE);
    }

    /** {@return a builder for a filter that signs every request it is mapped to} */
    public static Builder builder(Sporf sporf) {
        return new Builder(sporf);
    }

    /**
     * Registers a default filter and the {@link ProofServlet}. Call it from a {@code ServletContextListener} or {@code
     * ServletContainerInitializer}.
     *
     * @param urlPatterns the routes to sign, such as {@code /api/*}
     */
    public static void install(ServletContext context, Sporf sporf, String... urlPatterns) {
        builder(sporf).install(context, urlPatterns);
    }

    /** {@return the dispatches that the filter must see, so that late answers and error pages are signed too} */
    public static EnumSet<DispatcherType> dispatcherTypes() {
        return EnumSet.complementOf(EnumSet.of(DispatcherType.INCLUDE));
    }

    /**
     * Has this request's response signed, for a framework that knows only after routing. Call it before the handler.
     *
     * @return false if the request has been answered with an error, and its handler must not run
     * @throws IllegalStateException if the filter has not seen the request; one of MockMvc's is left unsigned instead
     */
    public static boolean sign(HttpServletRequest request) throws IOException {
        ServletExchange exchange = ServletExchange.of(request);
        if (exchange != null) {
            return exchange.begin(request);
        }
        if (Containers.isMock(request)) {
            return true;
        }
        throw new IllegalStateException(ABSENT);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request instanceof HttpServletRequest httpRequest && response instanceof HttpServletResponse httpResponse) {
            try (RequestSources.Scope scope = RequestSources.enter(request)) {
                door.filter(
                        httpRequest,
                        httpResponse,
                        (in, out) -> Dispatch.filter(signing, signed, httpRequest, httpResponse, chain));
            }
        } else {
            chain.doFilter(request, response);
        }
    }

    /** Says which requests to sign, and tells the filter what the servlet API does not. */
    public static final class Builder {
        private final Sporf sporf;
        private Predicate<HttpServletRequest> signed = request -> true;
        private SubjectResolver subjects = SubjectResolver.PRINCIPAL;
        private long maxFormSize = -1;
        private long maxUploadSize = -1;

        private Builder(Sporf sporf) {
            this.sporf = sporf;
        }

        /** Signs only the requests that match, and those that {@link SporfFilter#sign} is called for. */
        public Builder signing(Predicate<HttpServletRequest> signed) {
            this.signed = signed;
            return this;
        }

        /** Says whom a response is for; by default, the request's principal. */
        public Builder subjects(SubjectResolver subjects) {
            this.subjects = subjects;
            return this;
        }

        /**
         * Tells the container's limit on a URL-encoded form. A signed request's body is read ahead to check its digest,
         * up to that limit or {@link SporfSettings.Builder#maxBodySize}, whichever is larger.
         */
        public Builder maxFormSize(long bytes) {
            this.maxFormSize = bytes;
            return this;
        }

        /** Tells the container's limit on a multipart request, as {@link #maxFormSize} does for a form. */
        public Builder multipart(MultipartConfigElement multipart) {
            this.maxUploadSize = multipart.getMaxRequestSize();
            return this;
        }

        /** {@return the filter} */
        public SporfFilter build() {
            return new SporfFilter(this);
        }

        /** Registers this filter for the patterns, and the {@link ProofServlet}. */
        public void install(ServletContext context, String... urlPatterns) {
            FilterRegistration.Dynamic filter = context.addFilter("sporf", build());
            filter.setAsyncSupported(true);
            ServletRoutes.noteSigned(filter, urlPatterns);
            filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, urlPatterns);
            // A signed request's later dispatches can go anywhere.
            EnumSet<DispatcherType> later = dispatcherTypes();
            later.remove(DispatcherType.REQUEST);
            filter.addMappingForUrlPatterns(later, false, "/*");

            context.addListener(new BodyListener());
            ServletRegistration.Dynamic proofs = context.addServlet("sporfProofs", new ProofServlet(sporf));
            proofs.setAsyncSupported(true);
            proofs.addMapping(ProofServlet.URL_PATTERN);
        }
    }
}
