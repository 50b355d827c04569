package dev.sporf.spring.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Gives each {@code sporf.clients.<name>} a {@code RestClient.Builder} and, with WebFlux, a {@code WebClient.Builder},
 * whose clients accept only verified responses. Inject one with {@code @Qualifier("<name>")}. It needs no web server,
 * and {@code sporf.enabled} does not turn it off.
 */
@AutoConfiguration
@Conditional(SporfClientsAutoConfiguration.HasClients.class)
@Import({ClientBeans.class, ClientTelemetry.class})
public final class SporfClientsAutoConfiguration {
    private static final String HEALTH = "sporfClientsHealthContributor";
    private static final String HEALTH_ENABLED =
            "${management.health.sporf-clients.enabled:${management.health.defaults.enabled:true}}";

    SporfClientsAutoConfiguration() {}

    /** Never lazy, so that a wrong property stops start-up. */
    @Bean
    @Lazy(false)
    NamedClients sporfClients(ApplicationContext context, List<CallListener> listeners) {
        return new NamedClients(context, listeners);
    }

    private static <T> Map<String, T> byName(NamedClients clients, Function<NamedClient, T> indicator) {
        return clients.all().stream().collect(Collectors.toMap(NamedClient::name, indicator));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ActuatorConfiguration.BOOT_3_HEALTH)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot3Indicators {
        @Bean(HEALTH)
        @ConditionalOnMissingBean(name = HEALTH)
        org.springframework.boot.actuate.health.HealthContributor indicators(NamedClients clients) {
            return org.springframework.boot.actuate.health.CompositeHealthContributor.fromMap(
                    byName(clients, client -> ActuatorConfiguration.Boot3Health.indicator(client::health)));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ActuatorConfiguration.BOOT_4_HEALTH)
    @ConditionalOnMissingClass(ActuatorConfiguration.BOOT_3_HEALTH)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot4Indicators {
        @Bean(HEALTH)
        @ConditionalOnMissingBean(name = HEALTH)
        org.springframework.boot.health.contributor.HealthContributor indicators(NamedClients clients) {
            return org.springframework.boot.health.contributor.CompositeHealthContributor.fromMap(
                    byName(clients, client -> ActuatorConfiguration.Boot4Health.indicator(client::health)));
        }
    }

    static final class HasClients extends SpringBootCondition {
        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            if (ClientProperties.of(context.getEnvironment()).isEmpty()) {
                return ConditionOutcome.noMatch("there are no sporf.clients");
            }
            if (!ClassUtils.isPresent("org.springframework.web.client.RestClient", context.getClassLoader())) {
                throw new SetupException(
                        "There are sporf.clients, but Spring's HTTP clients are not on the class path.",
                        "Add org.springframework:spring-web.");
            }
            return ConditionOutcome.match("there are sporf.clients");
        }
    }
}
