package dev.sporf.spring.autoconfigure;

import dev.sporf.ProofServlet;
import dev.sporf.Sporf;
import dev.sporf.StaticFiles;
import dev.sporf.internal.policy.PolicyEndpoint;
import jakarta.servlet.Filter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The proof resources, and sporf.js beside them. */
@Configuration(proxyBeanMethods = false)
final class ProofsConfiguration {
    @Bean
    @ConditionalOnMissingBean
    ProofServlet sporfProofServlet(Sporf sporf) {
        return new ProofServlet(sporf);
    }

    @Bean
    ServletRegistrationBean<ProofServlet> sporfProofServletRegistration(ProofServlet servlet) {
        return new ServletRegistrationBean<>(servlet, ProofServlet.URL_PATTERN);
    }

    @Bean
    FilterRegistrationBean<Filter> sporfScripts(ObjectProvider<StaticFiles> staticFiles) {
        FilterRegistrationBean<Filter> registration =
                new FilterRegistrationBean<>(new Scripts(staticFiles::getIfAvailable));
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER - 1);
        registration.addUrlPatterns(ProofServlet.URL_PATTERN);
        return registration;
    }

    /** A client needs the policy before it trusts the server with a credential, so it meets no login page. */
    @Bean
    FilterRegistrationBean<Filter> sporfPublicPolicy(ProofServlet servlet) {
        FilterRegistrationBean<Filter> registration =
                new FilterRegistrationBean<>((request, response, chain) -> servlet.service(request, response));
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER - 1);
        registration.addUrlPatterns(PolicyEndpoint.PATH);
        return registration;
    }

    @Bean
    FilterRegistrationBean<Filter> sporfPublicProofs(
            ProofServlet servlet, SporfProperties properties, ApplicationContext context) {
        FilterRegistrationBean<Filter> registration =
                new FilterRegistrationBean<>(new PublicProofs(servlet, () -> CorsRules.of(context)));
        registration.setEnabled(properties.hasPublicProofs());
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER + 1);
        registration.addUrlPatterns(ProofServlet.URL_PATTERN);
        return registration;
    }
}
