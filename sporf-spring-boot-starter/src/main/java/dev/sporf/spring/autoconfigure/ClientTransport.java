package dev.sporf.spring.autoconfigure;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;

/** How a client reaches its server, that server's proofs and its policy. What it leaves out comes from Boot's settings. */
record ClientTransport(Optional<SslBundle> ssl, Duration connectTimeout, Duration readTimeout) {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** @throws IllegalArgumentException with a message that starts with the property's last name */
    static ClientTransport of(ClientProperties own, ApplicationContext context) {
        Binder boot = Binder.get(context.getEnvironment());
        return new ClientTransport(
                setting(own.ssl().bundle(), boot, "ssl.bundle", String.class).map(name -> bundle(name, context)),
                timeout(own.connectTimeout(), boot, "connect-timeout").orElse(CONNECT_TIMEOUT),
                timeout(own.readTimeout(), boot, "read-timeout").orElse(READ_TIMEOUT));
    }

    HttpClient newClient(HttpClient.Redirect redirects) {
        HttpClient.Builder client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(connectTimeout)
                .followRedirects(redirects);
        ssl.ifPresent(bundle -> client.sslContext(bundle.createSslContext())
                .sslParameters(new SSLParameters(
                        bundle.getOptions().getCiphers(), bundle.getOptions().getEnabledProtocols())));
        return client.build();
    }

    private static Optional<Duration> timeout(@Nullable Duration own, Binder boot, String name) {
        Optional<Duration> timeout = setting(own, boot, name, Duration.class);
        if (timeout.filter(time -> time.toMillis() <= 0).isPresent()) {
            throw new IllegalArgumentException(name + " must be 1 ms or more");
        }
        return timeout;
    }

    /** Boot 4 renamed the properties, and moved their classes to a module that an application may lack. */
    private static <T> Optional<T> setting(@Nullable T own, Binder boot, String name, Class<T> type) {
        return Optional.ofNullable(own)
                .or(() -> Optional.ofNullable(
                        boot.bind("spring.http.clients." + name, type).orElse(null)))
                .or(() -> Optional.ofNullable(
                        boot.bind("spring.http.client." + name, type).orElse(null)));
    }

    private static SslBundle bundle(String name, ApplicationContext context) {
        try {
            return context.getBean(SslBundles.class).getBundle(name);
        } catch (NoSuchSslBundleException e) {
            throw new IllegalArgumentException("ssl.bundle: spring.ssl.bundle has none named " + name, e);
        }
    }
}
