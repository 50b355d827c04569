package dev.sporf.spring.autoconfigure;

import dev.sporf.ProofServlet;
import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.SubjectResolver;
import dev.sporf.internal.settings.Settings;
import dev.sporf.store.SharedStore;
import jakarta.servlet.Filter;
import java.io.IOException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Signs the responses of {@code @SporfSigned} controllers and of {@code sporf.paths}, and serves their proofs. Define
 * a {@link SporfSettings}, {@link Sporf}, {@link SubjectResolver}, {@link SporfFilter} or {@link ProofServlet} bean to
 * replace the default. An application with nothing to sign starts no signer.
 */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBooleanProperty(name = "sporf.enabled", matchIfMissing = true)
@Import({
    SporfProperties.class,
    SigningConfiguration.class,
    ProofsConfiguration.class,
    StaticConfiguration.class,
    ActuatorConfiguration.class,
    JettyConfiguration.class,
    TomcatConfiguration.class
})
public final class SporfAutoConfiguration {
    /**
     * The order of {@link SporfFilter}: after character encoding and forwarded headers, and ahead of whatever reads a
     * body or writes a response.
     */
    public static final int FILTER_ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final String REDIS_CONNECTIONS = "org.springframework.data.redis.connection.RedisConnectionFactory";

    SporfAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    SporfSettings sporfSettings(SporfProperties properties, BeanFactory beans) {
        return properties.toSettings(properties.get(Settings.STORE).equals("redis") ? redis(beans) : null);
    }

    private static SharedStore redis(BeanFactory beans) {
        if (!ClassUtils.isPresent(REDIS_CONNECTIONS, SporfAutoConfiguration.class.getClassLoader())) {
            throw new IllegalStateException("sporf.store is redis, but Spring Data Redis is not on the class path."
                    + " Add spring-boot-starter-data-redis");
        }
        return RedisStore.of(beans);
    }

    @Bean
    @ConditionalOnMissingBean
    Sporf sporf(SporfSettings settings, SignerDemand demand) throws IOException {
        return demand.isDeclared() ? Sporf.create(settings) : Sporf.onDemand(settings);
    }

    @Bean
    SignerDemand sporfSignerDemand(SporfProperties properties, ConfigurableApplicationContext context) {
        return new SignerDemand(properties, context.getEnvironment(), context.getBeanFactory());
    }

    @Bean
    SmartLifecycle sporfStart(Sporf sporf, SignerDemand demand) {
        return new SporfLifecycle(sporf, demand);
    }

    /** A client may enrol the server before it asks for a route that was mapped after start-up. */
    @Bean
    FilterRegistrationBean<Filter> sporfLateStart(Sporf sporf, SignerDemand demand) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
            if (sporf.isStandingBy() && demand.hasArisen()) {
                sporf.start();
            }
            chain.doFilter(request, response);
        });
        registration.setOrder(FILTER_ORDER - 1);
        registration.addUrlPatterns(ProofServlet.URL_PATTERN);
        return registration;
    }

    @Bean
    SmartLifecycle sporfStop(Sporf sporf, Environment environment) {
        return new SporfDrain(sporf, environment);
    }
}
