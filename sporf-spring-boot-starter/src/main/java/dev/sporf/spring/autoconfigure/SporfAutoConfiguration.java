package dev.sporf.spring.autoconfigure;

import dev.sporf.ProofServlet;
import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.SubjectResolver;
import dev.sporf.internal.settings.Settings;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Signs the responses of {@code @SporfSigned} controllers and of {@code sporf.paths}, and serves their proofs. Define
 * a {@link SporfSettings}, {@link Sporf}, {@link SubjectResolver}, {@link SporfFilter} or {@link ProofServlet} bean to
 * replace the default.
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
    Sporf sporf(SporfSettings settings) throws IOException {
        return Sporf.create(settings);
    }

    @Bean
    SmartLifecycle sporfStart(Sporf sporf) {
        return new SporfLifecycle(sporf);
    }

    @Bean
    SmartLifecycle sporfStop(Sporf sporf, Environment environment) {
        return new SporfDrain(sporf, environment);
    }
}
