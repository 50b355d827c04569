package dev.sporf.spring.autoconfigure;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.cors.UrlBasedCorsConfigurationSource;
import org.springframework.web.servlet.handler.AbstractHandlerMapping;

/** Finds the CORS rules that an application declares, for any of its paths. */
final class CorsRules {
    private static final String MVC = "org.springframework.web.servlet.handler.AbstractHandlerMapping";

    private CorsRules() {}

    static List<CorsConfiguration> of(ApplicationContext context) {
        List<CorsConfigurationSource> sources = new ArrayList<>(
                context.getBeansOfType(UrlBasedCorsConfigurationSource.class).values());
        if (ClassUtils.isPresent(MVC, context.getClassLoader())) {
            sources.addAll(Mvc.sources(context));
        }
        List<CorsConfiguration> rules = new ArrayList<>();
        for (CorsConfigurationSource source : sources) {
            if (source instanceof UrlBasedCorsConfigurationSource byUrl) {
                rules.addAll(byUrl.getCorsConfigurations().values());
            }
        }
        return rules;
    }

    private static final class Mvc {
        static List<CorsConfigurationSource> sources(ApplicationContext context) {
            return context.getBeansOfType(AbstractHandlerMapping.class).values().stream()
                    .flatMap(mapping -> Stream.ofNullable(mapping.getCorsConfigurationSource()))
                    .toList();
        }
    }
}
