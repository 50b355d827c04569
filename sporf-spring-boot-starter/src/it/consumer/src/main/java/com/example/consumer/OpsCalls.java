package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import dev.sporf.spring.UnverifiedResponseException;
import dev.sporf.spring.VerifyingInterceptor;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.http.HttpClient;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** The application as a verifying client of itself. */
@RestController
@RequestMapping("/ops")
class OpsCalls {
    private final ClientHttpRequestFactory jdk = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build());
    private VerifyingInterceptor interceptor;

    /** Says what a RestClient gets from a target. With a body it posts, and with a subject it logs in as bob. */
    @GetMapping("/call/{factory}")
    String call(HttpServletRequest own, @PathVariable String factory, String target, String body, String subject)
            throws VerificationException {
        URI self = URI.create("http://127.0.0.1:" + own.getLocalPort());
        RestClient.RequestBodySpec request = RestClient.builder()
                .requestFactory(factory.equals("jdk") ? jdk : new SimpleClientHttpRequestFactory())
                .requestInterceptor(interceptor(self))
                .build()
                .method(body == null ? HttpMethod.GET : HttpMethod.POST)
                .uri(self.resolve(target));
        if (body != null) {
            request.body(body);
        }
        if (subject != null) {
            request.headers(headers -> headers.setBasicAuth("bob", "secret"))
                    .attribute(VerifyingInterceptor.EXPECTED_SUBJECT, subject);
        }
        try {
            return request.exchange((sent, got) -> got.getStatusCode().value() + " " + got.bodyTo(String.class));
        } catch (UnverifiedResponseException e) {
            return e.getMessage();
        }
    }

    @SporfSigned
    @PostMapping("/echo")
    String echo(@RequestBody String body) {
        return body;
    }

    @SporfSigned
    @GetMapping(path = "/compressible", produces = "text/plain")
    String compressible() {
        return "z".repeat(5000);
    }

    @SporfSigned
    @GetMapping("/absent")
    ResponseEntity<Void> absent() {
        return ResponseEntity.notFound().build();
    }

    @SporfSigned
    @GetMapping("/moved")
    ResponseEntity<Void> moved() {
        return ResponseEntity.status(302).header("Location", "/ops/hello").build();
    }

    private synchronized VerifyingInterceptor interceptor(URI self) throws VerificationException {
        if (interceptor == null) {
            interceptor = VerifyingInterceptor.of(Policy.trustOnFirstUse(self));
        }
        return interceptor;
    }
}
