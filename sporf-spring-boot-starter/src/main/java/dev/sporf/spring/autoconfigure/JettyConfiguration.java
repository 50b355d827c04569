package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.internal.protocol.http.Protocol;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.component.Container;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** What Sporf needs of embedded Jetty, reached through Jetty's own classes since Boot's moved between its lines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(ContextHandler.class)
final class JettyConfiguration {
    @Bean
    ServletContextInitializer sporfJettyConnectors(Sporf sporf, SporfProperties properties, Environment environment) {
        HeaderRoom room = new HeaderRoom(sporf, environment);
        return context -> {
            ContextHandler starting = ContextHandler.getCurrentContextHandler();
            if (starting != null) {
                boolean publicProofs = properties.hasPublicProofs();
                SessionlessProofs sessionless = new SessionlessProofs(context.getContextPath() + Protocol.RESOURCES);
                starting.getServer().addEventListener(new Connectors(room, publicProofs ? sessionless : null));
            }
        };
    }

    /** A listener, since Boot takes the connectors away until the application has started. */
    private record Connectors(HeaderRoom room, @Nullable SessionlessProofs sessionless) implements Container.Listener {
        @Override
        public void beanAdded(Container server, Object bean) {
            if (bean instanceof Connector connector) {
                connector.getContainedBeans(HttpConfiguration.class).forEach(this::configure);
            }
        }

        @Override
        public void beanRemoved(Container server, Object bean) {}

        private void configure(HttpConfiguration http) {
            // Jetty's buffer grows up to the maximum, if there is one.
            int maximum = http.getMaxResponseHeaderSize();
            room.require(
                    maximum > 0 ? maximum : http.getResponseHeaderSize(), "server.jetty.max-http-response-header-size");
            // Jetty otherwise swaps a request's Content-Type for a cached one that may differ in case from the
            // client's.
            http.setHeaderCacheCaseSensitive(true);
            if (sessionless != null && !http.getCustomizers().contains(sessionless)) {
                http.addCustomizer(sessionless);
            }
        }
    }

    /** Jetty touches the session that a cookie names before any filter runs. */
    private record SessionlessProofs(String prefix) implements HttpConfiguration.Customizer {
        @Override
        public Request customize(Request request, HttpFields.Mutable responseHeaders) {
            String path = request.getHttpURI().getPath();
            if (path == null
                    || !path.startsWith(prefix)
                    || !request.getHeaders().contains(HttpHeader.COOKIE)) {
                return request;
            }
            HttpFields withoutCookies = HttpFields.build(request.getHeaders())
                    .remove(HttpHeader.COOKIE)
                    .asImmutable();
            return new Request.Wrapper(request) {
                @Override
                public HttpFields getHeaders() {
                    return withoutCookies;
                }
            };
        }
    }
}
