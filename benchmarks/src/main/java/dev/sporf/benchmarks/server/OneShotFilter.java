package dev.sporf.benchmarks.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Sha256;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** The least that a filter must do to send an RFC 9421 signature over the components that Sporf covers. */
final class OneShotFilter implements Filter {
    private static final String COMPONENTS = "(\"@status\" \"unencoded-digest\" \"content-type\" \"@method\";req"
            + " \"@authority\";req \"@path\";req \"@query\";req \"sporf-nonce\";req)";

    private final UnaryOperator<byte[]> signer;

    OneShotFilter(UnaryOperator<byte[]> signer) {
        this.signer = signer;
    }

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        HttpServletRequest request = (HttpServletRequest) servletRequest;
        ContentCachingResponseWrapper response =
                new ContentCachingResponseWrapper((HttpServletResponse) servletResponse);
        chain.doFilter(request, response);

        String digest = Protocol.digestField(Sha256.of(response.getContentAsByteArray()));
        String parameters = COMPONENTS + ";created=" + System.currentTimeMillis() / 1000 + ";keyid=\"one-shot\"";
        String base = "\"@status\": " + response.getStatus()
                + "\n\"unencoded-digest\": " + digest
                + "\n\"content-type\": " + response.getContentType()
                + "\n\"@method\";req: " + request.getMethod()
                + "\n\"@authority\";req: " + request.getHeader("Host")
                + "\n\"@path\";req: " + request.getRequestURI()
                + "\n\"@query\";req: ?" + Objects.requireNonNullElse(request.getQueryString(), "")
                + "\n\"sporf-nonce\";req: " + request.getHeader(Protocol.NONCE)
                + "\n\"@signature-params\": " + parameters;
        byte[] signature = signer.apply(base.getBytes(ISO_8859_1));

        response.setHeader("Cache-Control", "no-store");
        response.setHeader(Protocol.UNENCODED_DIGEST, digest);
        response.setHeader(Protocol.SIGNATURE_INPUT, "sig=" + parameters);
        response.setHeader(Protocol.SIGNATURE, "sig=:" + Base64.getEncoder().encodeToString(signature) + ":");
        response.copyBodyToResponse();
    }
}
