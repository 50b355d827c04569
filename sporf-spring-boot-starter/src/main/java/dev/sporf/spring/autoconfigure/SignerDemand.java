package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.internal.settings.Settings;
import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.core.type.MethodMetadata;
import org.springframework.util.ClassUtils;
import org.springframework.web.servlet.handler.AbstractHandlerMethodMapping;

/**
 * Says whether the application shows something to sign, so that the signer is ready, or has stopped start-up, before
 * the first request. A route that this misses is signed all the same: see {@link Sporf#onDemand}.
 */
final class SignerDemand {
    private static final String MVC = "org.springframework.web.servlet.handler.AbstractHandlerMethodMapping";

    private final SporfProperties properties;
    private final Environment environment;
    private final ConfigurableListableBeanFactory beans;

    SignerDemand(SporfProperties properties, Environment environment, ConfigurableListableBeanFactory beans) {
        this.properties = properties;
        this.environment = environment;
        this.beans = beans;
    }

    /** By what is known before the application's beans are made. */
    boolean isDeclared() {
        return environment.containsProperty(Settings.ENABLED.name())
                || properties.signsRoutes().isPresent()
                || properties.has(Settings.POLICY_FILE)
                || properties.get(Settings.ENROLMENT)
                || (properties.has(Settings.ISOLATION)
                        && properties.get(Settings.ISOLATION).equals("process"))
                || SignedControllers.findAny(beans).isPresent();
    }

    /** By the beans and the routes that there are now. */
    boolean hasArisen() {
        return usesSigningBeans() || (ClassUtils.isPresent(MVC, beans.getBeanClassLoader()) && Mappings.sign(beans));
    }

    private boolean usesSigningBeans() {
        return Stream.of(SporfSettings.class, Sporf.class, SporfFilter.class)
                .flatMap(type -> Arrays.stream(beans.getBeanNamesForType(type, true, false)))
                .flatMap(name -> Stream.concat(Stream.of(name), Arrays.stream(beans.getDependentBeans(name))))
                .anyMatch(name -> !isTheStarters(name));
    }

    private boolean isTheStarters(String name) {
        if (!beans.containsBeanDefinition(name)
                || !(beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition definition)) {
            return false;
        }
        MethodMetadata method = definition.getFactoryMethodMetadata();
        String owner = method == null ? definition.getMetadata().getClassName() : method.getDeclaringClassName();
        return ClassUtils.getPackageName(owner).equals(SignerDemand.class.getPackageName());
    }

    /** Loaded only with Spring MVC. */
    private static final class Mappings {
        static boolean sign(ConfigurableListableBeanFactory beans) {
            for (AbstractHandlerMethodMapping<?> mapping :
                    beans.getBeansOfType(AbstractHandlerMethodMapping.class).values()) {
                if (mapping.getHandlerMethods().values().stream().anyMatch(SignedControllers::isAnnotated)) {
                    return true;
                }
            }
            return false;
        }
    }
}
