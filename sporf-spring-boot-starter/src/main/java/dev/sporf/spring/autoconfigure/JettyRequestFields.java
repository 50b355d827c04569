package dev.sporf.spring.autoconfigure;

import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.component.Container;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Has Jetty keep a request's fields as they were sent. It otherwise swaps a common value for a cached one that may
 * differ in case, and a signature over that {@code Content-Type} fails at the client.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(ContextHandler.class)
final class JettyRequestFields {
    // Boot's own Jetty customizers are in another package on each line, so the server is reached through Jetty.
    @Bean
    ServletContextInitializer sporfJettyRequestFields() {
        return context -> {
            ContextHandler starting = ContextHandler.getCurrentContextHandler();
            if (starting != null) {
                starting.getServer().addEventListener(new KeepCase());
            }
        };
    }

    /** A listener, since Boot takes the connectors away until the application has started. */
    private static final class KeepCase implements Container.Listener {
        @Override
        public void beanAdded(Container server, Object bean) {
            if (bean instanceof Connector connector) {
                connector
                        .getContainedBeans(HttpConfiguration.class)
                        .forEach(http -> http.setHeaderCacheCaseSensitive(true));
            }
        }

        @Override
        public void beanRemoved(Container server, Object bean) {}
    }
}
