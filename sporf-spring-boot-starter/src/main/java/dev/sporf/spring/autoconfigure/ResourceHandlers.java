package dev.sporf.spring.autoconfigure;

import dev.sporf.StaticFiles;
import dev.sporf.internal.protocol.http.Protocol;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.util.StringUtils;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;
import org.springframework.web.servlet.resource.CachingResourceTransformer;
import org.springframework.web.servlet.resource.PathResourceResolver;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;
import org.springframework.web.servlet.resource.ResourceResolver;
import org.springframework.web.util.pattern.PathPattern;

/** The application's resource handlers: Boot's own, and those that it has added. */
final class ResourceHandlers {
    private static final Logger log = LoggerFactory.getLogger(ResourceHandlers.class);

    private static final Pattern WHOLE_DIRECTORY = Pattern.compile("[^*?{]*/\\*\\*");

    /** By name, since Spring 6 and 7 have different ones for WebJars. None hides or changes a file at its own path. */
    private static final Set<String> PLAIN_RESOLVERS = Set.of(
            "PathResourceResolver",
            "CachingResourceResolver",
            "EncodedResourceResolver",
            "WebJarsResourceResolver",
            "LiteWebJarsResourceResolver");

    private record Mapped(PathPattern pattern, ResourceHttpRequestHandler handler) {
        /** Another resolver may refuse a file or choose another, for reasons that only it knows. */
        boolean isAttested() {
            return WHOLE_DIRECTORY.matcher(pattern.getPatternString()).matches()
                    && handler.getResourceResolvers().stream().allMatch(Mapped::isPlain)
                    && handler.getResourceTransformers().stream()
                            .allMatch(CachingResourceTransformer.class::isInstance);
        }

        String directory() {
            return pattern.getPatternString().replace("**", "");
        }

        private static boolean isPlain(ResourceResolver resolver) {
            Class<?> type = resolver.getClass();
            return type.getPackageName().equals(PathResourceResolver.class.getPackageName())
                    && PLAIN_RESOLVERS.contains(type.getSimpleName());
        }
    }

    private final String servletPath;
    private final List<Mapped> mostSpecificFirst;

    private ResourceHandlers(String servletPath, List<Mapped> mostSpecificFirst) {
        this.servletPath = servletPath;
        this.mostSpecificFirst = mostSpecificFirst;
    }

    static ResourceHandlers of(ApplicationContext context) {
        List<Mapped> found = new ArrayList<>();
        for (SimpleUrlHandlerMapping mapping :
                context.getBeansOfType(SimpleUrlHandlerMapping.class).values()) {
            mapping.getUrlMap().forEach((pattern, handler) -> {
                if (handler instanceof ResourceHttpRequestHandler resources) {
                    found.add(new Mapped(SignedPaths.parse("A resource handler", pattern), resources));
                }
            });
        }
        found.sort(Comparator.comparing(Mapped::pattern, PathPattern.SPECIFICITY_COMPARATOR));
        String servletPath = context.getEnvironment().getProperty("spring.mvc.servlet.path", "/");
        return new ResourceHandlers(servletPath.strip().replaceFirst("/$", ""), found);
    }

    List<ResourceHttpRequestHandler> attested() {
        return mostSpecificFirst.stream()
                .filter(Mapped::isAttested)
                .map(Mapped::handler)
                .toList();
    }

    /** Adds each handler's files, less those whose paths lead to another handler. */
    void addTo(StaticFiles.Builder files) throws IOException {
        List<PathPatterns.Route> ahead = new ArrayList<>();
        for (Mapped mapped : mostSpecificFirst) {
            if (mapped.isAttested()) {
                addFiles(files, mapped, new PathPatterns(List.copyOf(ahead)));
            } else {
                log.warn(
                        "Sporf does not attest the resources at {}. It needs a pattern such as /assets/**, and no"
                                + " versioning, transformer or resolver of the application's own",
                        mapped.pattern());
            }
            ahead.add(PathPatterns.Route.of(mapped.pattern()));
        }
    }

    boolean useLastModified() {
        return attested().stream().allMatch(ResourceHttpRequestHandler::isUseLastModified);
    }

    /** A path within the application, as the dispatcher's mappings see it. */
    String withinServlet(String path) {
        return path.startsWith(servletPath) ? path.substring(servletPath.length()) : path;
    }

    /** The type that a handler gives this file. */
    @Nullable
    String typeOf(String path, ServletContext container) {
        if (path.equals(servletPath + "/index.html")) {
            return "text/html;charset=UTF-8"; // As Boot sends its welcome page.
        }
        String extension = Objects.requireNonNullElse(StringUtils.getFilenameExtension(path), "");
        return Optional.ofNullable(container.getMimeType(path))
                .or(() -> registeredType(extension.toLowerCase(Locale.ROOT))
                        .or(() -> MediaTypeFactory.getMediaType(path))
                        .map(MediaType::toString))
                .orElse(null);
    }

    private Optional<MediaType> registeredType(String extension) {
        return mostSpecificFirst.stream()
                .map(mapped -> mapped.handler().getMediaTypes().get(extension))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private void addFiles(StaticFiles.Builder files, Mapped mapped, PathPatterns ahead) throws IOException {
        for (Resource root : mapped.handler().getLocations()) {
            new Location(root)
                    .addTo(
                            files,
                            servletPath + mapped.directory(),
                            path -> !path.startsWith(Protocol.RESOURCES) && !ahead.test(withinServlet(path)));
        }
    }
}
