package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.spring.CheckedExchange;
import dev.sporf.spring.VerifyingInterceptor;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.StringUtils;

/** A client of {@code sporf.clients}. All its builders share one verifier and one pool of connections. */
final class NamedClient {
    private final String name;
    private final ClientProperties properties;
    private final URI url;
    private final Duration readTimeout;
    private final HttpClient http;
    private final Verifier verifier;
    private final VerifyingInterceptor interceptor;
    private final List<CallListener> listeners;
    private final ClientHealth health;

    /** @throws IllegalArgumentException with a message that starts with the last name of the property at fault */
    NamedClient(String name, ClientProperties properties, ApplicationContext context, List<CallListener> listeners) {
        ClientTransport transport = ClientTransport.of(properties, context);
        this.name = name;
        this.properties = properties;
        this.listeners = listeners;
        this.url = checked(properties.url());
        this.readTimeout = transport.readTimeout();
        // A policy is signed in itself, and so may come from anywhere.
        PolicySource policy =
                new ClientPolicy(properties, context).open(() -> transport.newClient(HttpClient.Redirect.NORMAL));
        this.http = transport.newClient(HttpClient.Redirect.NEVER);
        this.verifier = verifier(policy, properties, url, http);
        this.health = new ClientHealth(name, verifier, properties.reportOnly());
        this.interceptor = interceptor(verifier, properties).onCall(this::begin).build();
    }

    String name() {
        return name;
    }

    ClientProperties properties() {
        return properties;
    }

    URI url() {
        return url;
    }

    Duration readTimeout() {
        return readTimeout;
    }

    /** It follows no redirects. */
    HttpClient http() {
        return http;
    }

    Verifier verifier() {
        return verifier;
    }

    VerifyingInterceptor interceptor() {
        return interceptor;
    }

    HealthReport health() {
        return health.report();
    }

    private Consumer<CheckedExchange> begin(Map<String, Object> attributes) {
        Consumer<CheckedExchange> all = health;
        for (CallListener listener : listeners) {
            all = all.andThen(listener.begin(this, attributes));
        }
        return all;
    }

    private static URI checked(@Nullable URI url) {
        if (url == null) {
            throw new IllegalArgumentException("url is missing");
        }
        try {
            Target.of(url).toUri();
            return url;
        } catch (MalformedException e) {
            throw new IllegalArgumentException("url: " + e.getMessage(), e);
        }
    }

    private static Verifier verifier(PolicySource policy, ClientProperties given, URI url, HttpClient http) {
        Verifier.Builder verifier = Verifier.builder(policy).httpClient(http);
        set("exempt-fields", names(given.exemptFields()), verifier::exemptFields);
        set("release", given.release(), verifier::release);
        set("min-release", given.minRelease(), verifier::minRelease);
        if (!given.proofHeaders().isEmpty()) {
            verifier.proofCredentials(url, given::proofHeaders);
        }
        return verifier.build();
    }

    private static VerifyingInterceptor.Builder interceptor(Verifier verifier, ClientProperties given) {
        VerifyingInterceptor.Builder interceptor = VerifyingInterceptor.builder(verifier)
                .until(given.awaited())
                .reportOnly(given.reportOnly())
                .followRedirects(true);
        set("pass-unverified", names(given.passUnverified()), interceptor::passUnverified);
        set("max-body-size", given.maxBodySize(), size -> interceptor.maxBodySize(Math.toIntExact(size.toBytes())));
        return interceptor;
    }

    private static <T> void set(String property, @Nullable T value, Consumer<T> setter) {
        try {
            if (value != null) {
                setter.accept(value);
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException(property + ": " + e.getMessage(), e);
        }
    }

    // A trailing comma binds as a blank.
    private static String[] names(List<String> items) {
        return items.stream().filter(StringUtils::hasText).map(String::strip).toArray(String[]::new);
    }
}
