package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Health and meters, where the application has Actuator or Micrometer. Boot 4 moved health to another package. */
@Configuration(proxyBeanMethods = false)
final class ActuatorConfiguration {
    static final String BOOT_3_HEALTH = "org.springframework.boot.actuate.health.HealthIndicator";
    static final String BOOT_4_HEALTH = "org.springframework.boot.health.contributor.HealthIndicator";

    // What @ConditionalOnEnabledHealthIndicator does, which moved too.
    private static final String ENABLED =
            "${management.health.sporf.enabled:${management.health.defaults.enabled:true}}";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = BOOT_3_HEALTH)
    @ConditionalOnExpression(ENABLED)
    static final class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = "sporfHealthIndicator")
        org.springframework.boot.actuate.health.HealthIndicator sporfHealthIndicator(Sporf sporf) {
            return indicator(() -> HealthReport.of(sporf));
        }

        static org.springframework.boot.actuate.health.HealthIndicator indicator(Supplier<HealthReport> reports) {
            return () -> {
                HealthReport report = reports.get();
                return org.springframework.boot.actuate.health.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = BOOT_4_HEALTH)
    @ConditionalOnMissingClass(BOOT_3_HEALTH)
    @ConditionalOnExpression(ENABLED)
    static final class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = "sporfHealthIndicator")
        org.springframework.boot.health.contributor.HealthIndicator sporfHealthIndicator(Sporf sporf) {
            return indicator(() -> HealthReport.of(sporf));
        }

        static org.springframework.boot.health.contributor.HealthIndicator indicator(Supplier<HealthReport> reports) {
            return () -> {
                HealthReport report = reports.get();
                return org.springframework.boot.health.contributor.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Meters {
        @Bean
        @ConditionalOnMissingBean(name = "sporfMeters")
        MeterBinder sporfMeters(Sporf sporf) {
            return new SporfMeters(sporf);
        }
    }
}
