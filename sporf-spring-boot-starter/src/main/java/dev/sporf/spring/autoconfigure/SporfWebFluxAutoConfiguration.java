package dev.sporf.spring.autoconfigure;

import java.util.Optional;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.result.method.AbstractHandlerMethodMapping;

/** Stops a WebFlux server that asks for signing, since its responses would go out unsigned. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
@ConditionalOnBooleanProperty(name = "sporf.enabled", matchIfMissing = true)
public final class SporfWebFluxAutoConfiguration {
    SporfWebFluxAutoConfiguration() {}

    /** It runs before the server takes requests. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton sporfWebFluxCheck(Environment environment, ConfigurableListableBeanFactory beans) {
        return () -> new SporfProperties(environment)
                .signsRoutes()
                .map(property -> property + " is set")
                .or(() -> SignedControllers.findAny(beans)
                        .or(() -> mapped(beans))
                        .map(controller -> controller.getName() + " has @SporfSigned"))
                .ifPresent(demand -> {
                    throw new SetupException(
                            demand + ", but this is a WebFlux server. Sporf signs only in a servlet container, so"
                                    + " the responses would go out unsigned.",
                            "Run on Spring MVC, with spring-boot-starter-web, or remove that. To run unsigned for"
                                    + " now, set sporf.enabled=false. The clients of sporf.clients work either way.");
                });
    }

    /** A handler that was registered by hand need not be a controller. */
    private static Optional<Class<?>> mapped(ConfigurableListableBeanFactory beans) {
        for (AbstractHandlerMethodMapping<?> mapping :
                beans.getBeansOfType(AbstractHandlerMethodMapping.class).values()) {
            for (HandlerMethod handler : mapping.getHandlerMethods().values()) {
                if (SignedControllers.isAnnotated(handler)) {
                    return Optional.of(handler.getBeanType());
                }
            }
        }
        return Optional.empty();
    }
}
