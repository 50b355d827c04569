package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SubjectResolver;
import dev.sporf.internal.servlet.body.BodyListener;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletRequestListener;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** The filter, and the interceptor that tells it which controllers are signed. */
@Configuration(proxyBeanMethods = false)
@Import(SourcesConfiguration.class)
final class SigningConfiguration {
    @Bean
    @ConditionalOnMissingBean
    SubjectResolver sporfSubjectResolver() {
        return SubjectResolver.PRINCIPAL;
    }

    @Bean
    @ConditionalOnMissingBean
    SporfFilter sporfFilter(
            Sporf sporf,
            SporfProperties properties,
            SubjectResolver subjects,
            ObjectProvider<MultipartConfigElement> multipart,
            ApplicationContext context) {
        SporfFilter.Builder filter = SporfFilter.builder(sporf)
                .signing(SignedPaths.of(properties))
                .subjects(subjects)
                .maxFormSize(maxFormSize(context));
        multipart.ifUnique(filter::multipart);
        return filter.build();
    }

    @Bean
    @ConditionalOnMissingBean(name = "sporfFilterRegistration")
    FilterRegistrationBean<SporfFilter> sporfFilterRegistration(SporfFilter filter) {
        FilterRegistrationBean<SporfFilter> registration = new FilterRegistrationBean<>(filter);
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER);
        registration.setDispatcherTypes(SporfFilter.dispatcherTypes());
        return registration;
    }

    @Bean
    ServletRequestListener sporfBodyListener() {
        return new BodyListener();
    }

    /** The container's limit, as Boot's properties set it; -1 if they do not. */
    private static long maxFormSize(ApplicationContext context) {
        boolean isTomcat = ClassUtils.isPresent("org.apache.catalina.startup.Tomcat", context.getClassLoader());
        String property = isTomcat ? "server.tomcat.max-http-form-post-size" : "server.jetty.max-http-form-post-size";
        return Binder.get(context.getEnvironment())
                .bind(property, DataSize.class)
                .map(DataSize::toBytes)
                .orElse(-1L);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SecurityContextHolder.class)
    static final class Security {
        @Bean
        @ConditionalOnMissingBean
        SubjectResolver sporfSecuritySubjects(ObjectProvider<SecurityContextHolderStrategy> strategies) {
            SecurityContextHolderStrategy own = strategies.getIfUnique();
            return new SecuritySubjects(own == null ? SecurityContextHolder::getContextHolderStrategy : () -> own);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MappedInterceptor.class)
    static final class Mvc {
        // As a bean it reaches every handler mapping, ahead of the application's own interceptors.
        @Bean
        MappedInterceptor sporfInterceptor() {
            return new MappedInterceptor(null, new SignedHandlers());
        }

        @Bean
        static BeanPostProcessor sporfEagerEmitters() {
            return new EagerEmitters();
        }
    }
}
