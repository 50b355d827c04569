package dev.sporf.spring.autoconfigure;

import static dev.sporf.internal.protocol.http.Protocol.RESOURCES;

import dev.sporf.Sporf;
import dev.sporf.StaticFiles;
import dev.sporf.internal.settings.Settings;
import dev.sporf.verifier.Verifier;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.servlet.HandlerAdapter;

/** Attests what Spring MVC's resource handlers serve, and sporf.js. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("sporf.static.enabled")
@ConditionalOnClass(HandlerAdapter.class)
final class StaticConfiguration {

    @Bean
    ResourceHandlers sporfResourceHandlers(ApplicationContext context) {
        return ResourceHandlers.of(context);
    }

    @Bean
    @ConditionalOnMissingBean
    StaticFiles sporfStaticFiles(
            Sporf sporf,
            SporfProperties properties,
            ResourceHandlers handlers,
            ApplicationContext context,
            ServletContext servletContext)
            throws IOException {
        StaticFiles.Builder files = StaticFiles.builder(sporf)
                .scanInterval(properties.get(Settings.SCAN_INTERVAL))
                .maxFileSize(properties.get(Settings.MAX_FILE_SIZE))
                .maxMemory(properties.get(Settings.STATIC_MEMORY))
                .lastModified(handlers.useLastModified())
                .contentTypes(
                        path -> path.startsWith(RESOURCES) ? Scripts.TYPE : handlers.typeOf(path, servletContext));

        PathPatterns excluded =
                PathPatterns.of(Settings.STATIC_EXCLUDES.name(), properties.get(Settings.STATIC_EXCLUDES));
        PathPatterns signed = PathPatterns.of(Settings.PATHS.name(), properties.get(Settings.PATHS));
        PathPatterns controllers = PathPatterns.ofControllers(context);
        files.excluding(excluded);

        // sporf.js is answered ahead of signing and of controllers.
        new Location(new ClassPathResource(Scripts.IN_JAR, Verifier.class.getClassLoader()))
                .addTo(files, RESOURCES, path -> path.endsWith(".js"));
        files.excluding(path ->
                !path.startsWith(RESOURCES) && (signed.test(path) || controllers.test(handlers.withinServlet(path))));
        handlers.addTo(files);
        return files.build(servletContext);
    }

    @Bean
    HandlerAdapter sporfStaticAdapter(StaticFiles files, ResourceHandlers handlers) {
        return new StaticAdapter(files, handlers.attested());
    }
}
