package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.SporfSigned;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.method.HandlerMethod;

/** Finds {@link SporfSigned}, for Spring MVC and WebFlux alike. */
final class SignedControllers {
    private SignedControllers() {}

    static boolean isAnnotated(HandlerMethod handler) {
        // An interface proxy hides the annotations of the class behind it.
        Class<?> type = AopUtils.isAopProxy(handler.getBean())
                ? AopProxyUtils.ultimateTargetClass(handler.getBean())
                : handler.getBeanType();
        Method method = AopUtils.getMostSpecificMethod(handler.getMethod(), type);
        return handler.hasMethodAnnotation(SporfSigned.class)
                || AnnotatedElementUtils.hasAnnotation(method, SporfSigned.class)
                || AnnotatedElementUtils.hasAnnotation(type, SporfSigned.class);
    }

    /** A controller that has the annotation, as far as the beans' types tell. None is created for this. */
    static Optional<Class<?>> findAny(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.containsSingleton(name)
                    ? AutoProxyUtils.determineTargetClass(beans, name)
                    : beans.getType(name, false);
            if (type != null && AnnotatedElementUtils.hasAnnotation(type, Controller.class) && isAnnotated(type)) {
                return Optional.of(type);
            }
        }
        return Optional.empty();
    }

    private static boolean isAnnotated(Class<?> controller) {
        return AnnotatedElementUtils.hasAnnotation(controller, SporfSigned.class)
                || Arrays.stream(ReflectionUtils.getAllDeclaredMethods(controller))
                        .anyMatch(method -> AnnotatedElementUtils.hasAnnotation(method, SporfSigned.class));
    }
}
