package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.internal.servlet.Routes;
import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.Globals;
import org.apache.catalina.WebResourceRoot;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** What Sporf needs of embedded Tomcat, reached through Tomcat's own classes since Boot's moved between its lines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(Context.class)
final class TomcatConfiguration {
    @Bean
    ServletContextInitializer sporfTomcatSessions(SporfProperties properties) {
        return servletContext -> {
            if (properties.hasPublicProofs()
                    && servletContext.getAttribute(Globals.RESOURCES_ATTR) instanceof WebResourceRoot resources) {
                resources
                        .getContext()
                        .getParent()
                        .getPipeline()
                        .addValve(new SessionlessProofs(resources.getContext()));
            }
        };
    }

    @Bean
    ServletContextInitializer sporfTomcatHeaderRoom(Sporf sporf, Environment environment) {
        HeaderRoom room = new HeaderRoom(sporf, environment);
        return servletContext -> {
            if (servletContext.getAttribute(Globals.RESOURCES_ATTR) instanceof WebResourceRoot resources) {
                for (Connector connector :
                        Container.getService(resources.getContext()).findConnectors()) {
                    if (connector.getProtocolHandler() instanceof AbstractHttp11Protocol<?> http) {
                        room.require(
                                http.getMaxHttpResponseHeaderSize(), "server.tomcat.max-http-response-header-size");
                    }
                }
            }
        };
    }

    /** Tomcat's authenticator touches the session that a cookie names before any filter runs. */
    private static final class SessionlessProofs extends ValveBase {
        private final Context context;

        SessionlessProofs(Context context) {
            super(true);
            this.context = context;
        }

        @Override
        public void invoke(Request request, Response response) throws IOException, ServletException {
            if (context.equals(request.getContext()) && Routes.isForProofs(request)) {
                request.setRequestedSessionId(null);
            }
            getNext().invoke(request, response);
        }
    }
}
