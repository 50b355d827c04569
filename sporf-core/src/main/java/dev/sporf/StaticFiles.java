package dev.sporf;

import dev.sporf.internal.servlet.PublicUrl;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import dev.sporf.internal.statics.Catalogue;
import dev.sporf.internal.statics.Directory;
import dev.sporf.internal.statics.Scans;
import dev.sporf.internal.statics.Source;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.internal.statics.StaticResponses;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Attests an application's pages, scripts and images, and serves the very bytes that were attested. They need no
 * signature, and stay cacheable. A {@link Sporf} has at most one. Safe for any number of threads.
 *
 * <pre>{@code
 * StaticFiles.builder(sporf).directory("/", Path.of("/srv/www")).install(servletContext);
 * }</pre>
 */
public final class StaticFiles {
    private final StaticResponses responses;

    private StaticFiles(StaticResponses responses) {
        this.responses = responses;
    }

    /** {@return a builder with no files yet} */
    public static Builder builder(Sporf sporf) {
        return new Builder(sporf);
    }

    /**
     * Answers a GET or HEAD of an attested file. Call it once access rules have let the request pass.
     *
     * @param prepare runs first if the request is answered, to set fields such as {@code Cache-Control}
     * @return false, with the response untouched, for any other request
     */
    public boolean serve(HttpServletRequest request, HttpServletResponse response, Runnable prepare)
            throws IOException {
        return responses.serve(request, response, prepare);
    }

    /**
     * Says which files to attest. Paths are within the application, and not encoded. Of two files with one path, the
     * first counts.
     */
    public static final class Builder {
        private final Sporf sporf;
        private final List<Source> sources = new ArrayList<>();
        private Predicate<String> excluded = path -> false;
        private @Nullable Function<String, @Nullable String> types;
        private boolean lastModified = true;
        private Values values;

        private Builder(Sporf sporf) {
            this.sporf = sporf;
            this.values = sporf.frontend().settings().values();
        }

        /** Adds the files under a directory, as they are at each scan, at a path such as {@code /} or {@code /assets}. */
        public Builder directory(String path, Path directory) {
            return directory(path, directory, any -> true);
        }

        /** Adds those of a directory's files whose paths pass a test. */
        public Builder directory(String path, Path directory, Predicate<String> included) {
            sources.add(new Directory(absolute(path.endsWith("/") ? path : path + "/"), directory, included));
            return this;
        }

        /**
         * Adds one file that never changes, such as a resource in a jar.
         *
         * @throws IOException if it cannot be opened
         */
        public Builder resource(String path, URL content) throws IOException {
            sources.add(Source.fixed(absolute(path), content));
            return this;
        }

        /**
         * Leaves these paths out as well. Every path that has a signed answer must be, since a client would take the file
         * in that answer's place.
         */
        public Builder excluding(Predicate<String> paths) {
            excluded = excluded.or(paths);
            return this;
        }

        /** Gives a path's content type, or null for {@code application/octet-stream}; by default, the container does. */
        public Builder contentTypes(Function<String, @Nullable String> types) {
            this.types = types;
            return this;
        }

        /** Whether a directory's files are sent with {@code Last-Modified}, as they are by default. */
        public Builder lastModified(boolean send) {
            this.lastModified = send;
            return this;
        }

        /** The pause between two looks for changed files. */
        public Builder scanInterval(Duration interval) {
            values = values.with(Settings.SCAN_INTERVAL, interval);
            return this;
        }

        /** The largest file that is attested, in bytes. */
        public Builder maxFileSize(long bytes) {
            values = values.with(Settings.MAX_FILE_SIZE, bytes);
            return this;
        }

        /** The memory for all files, in bytes, past which the rest are not attested. */
        public Builder maxMemory(long bytes) {
            values = values.with(Settings.STATIC_MEMORY, bytes);
            return this;
        }

        /**
         * Attests the files whenever Sporf runs, for a framework that calls {@link StaticFiles#serve} itself.
         *
         * @throws IOException if Sporf is running and a directory cannot be listed
         * @throws IllegalArgumentException if a setting is out of range
         * @throws IllegalStateException if Sporf already has its static files
         */
        public StaticFiles build(ServletContext context) throws IOException {
            Frontend frontend = sporf.frontend();
            values.check();
            SettingChecks.shorter(values, Settings.SCAN_INTERVAL, Settings.MAX_STALENESS);
            StaticContent content = frontend.backend().staticContent();
            PublicUrl publicUrl = PublicUrl.of(frontend.settings().web().publicUrl());
            StaticResponses responses =
                    new StaticResponses(content, frontend.backend().signer(), frontend.origins(), publicUrl, context);
            Catalogue.Rules rules = new Catalogue.Rules(
                    responses.base(),
                    excluded,
                    types == null ? context::getMimeType : types,
                    lastModified,
                    values.get(Settings.MAX_FILE_SIZE),
                    values.get(Settings.STATIC_MEMORY));
            sporf.attest(new Scans(new Catalogue(sources, rules), values.get(Settings.SCAN_INTERVAL), content));
            return new StaticFiles(responses);
        }

        /**
         * Builds, and serves the files from a filter behind all that are registered so far. Call it after {@link
         * SporfFilter#install} and the application's own registrations: it leaves out what is signed, and what a servlet
         * other than the default one answers.
         *
         * @throws IllegalStateException if the signing filter is installed for every path
         */
        public void install(ServletContext context) throws IOException {
            StaticFiles files = excluding(ServletRoutes.of(context)).build(context);
            Filter serving = (request, response, chain) -> {
                if (!files.serve((HttpServletRequest) request, (HttpServletResponse) response, () -> {})) {
                    chain.doFilter(request, response);
                }
            };
            FilterRegistration.Dynamic filter = context.addFilter("sporfStatic", serving);
            filter.setAsyncSupported(true);
            filter.addMappingForUrlPatterns(null, true, "/*");
        }

        private static String absolute(String path) {
            if (!path.startsWith("/")) {
                throw new IllegalArgumentException("The path " + path + " must start with a slash");
            }
            return path;
        }
    }
}
