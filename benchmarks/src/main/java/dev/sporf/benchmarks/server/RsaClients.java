package dev.sporf.benchmarks.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * The RSA column of the puzzle paper's table: after the puzzle, a client's signature of the path is checked. It is
 * there for its cost alone, and does nothing against a replay.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(RsaClients.PROPERTY)
public class RsaClients {
    /** The clients' public key, in base64. */
    public static final String PROPERTY = "benchmark.rsa-key";

    public static final String FIELD = "Client-Signature";
    public static final String ALGORITHM = "SHA256withRSA";

    @Bean
    FilterRegistrationBean<Filter> rsaClientFilter(@Value("${" + PROPERTY + "}") String encoded)
            throws GeneralSecurityException {
        PublicKey key = KeyFactory.getInstance("RSA")
                .generatePublic(new X509EncodedKeySpec(Base64.getDecoder().decode(encoded)));
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
            if (isForged((HttpServletRequest) request, key)) {
                ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_UNAUTHORIZED);
            } else {
                chain.doFilter(request, response);
            }
        });
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER + 2);
        registration.addUrlPatterns("/signed");
        return registration;
    }

    private static boolean isForged(HttpServletRequest request, PublicKey key) throws ServletException {
        String field = request.getHeader(FIELD);
        if (field == null) {
            return false;
        }
        try {
            Signature signature = Signature.getInstance(ALGORITHM);
            signature.initVerify(key);
            signature.update(request.getRequestURI().getBytes(US_ASCII));
            return !signature.verify(Base64.getDecoder().decode(field));
        } catch (GeneralSecurityException e) {
            throw new ServletException(e);
        }
    }
}
