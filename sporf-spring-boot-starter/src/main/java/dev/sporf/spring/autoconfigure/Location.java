package dev.sporf.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.StaticFiles;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.Collections;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.UrlResource;
import org.springframework.util.ResourceUtils;
import org.springframework.web.util.UriUtils;

/** A static location: a directory, or one in any number of jars, which may be nested in a fat jar. */
record Location(Resource root) {
    private static final Logger log = LoggerFactory.getLogger(Location.class);

    /** Adds its files under a prefix that ends in a slash. */
    void addTo(StaticFiles.Builder files, String prefix, Predicate<String> included) throws IOException {
        if (root instanceof ClassPathResource onClassPath) {
            ClassLoader loader = Objects.requireNonNull(onClassPath.getClassLoader());
            for (URL each : Collections.list(loader.getResources(onClassPath.getPath()))) {
                new Location(new UrlResource(each)).addTo(files, prefix, included);
            }
        } else if (root.isFile()) {
            files.directory(prefix, root.getFile().toPath(), included);
        } else if (root instanceof UrlResource url && ResourceUtils.isJarURL(url.getURL())) {
            addJar(files, prefix, included);
        } else if (root instanceof UrlResource || root.exists()) {
            warn();
        }
    }

    private void addJar(StaticFiles.Builder files, String prefix, Predicate<String> included) throws IOException {
        if (!(root.getURL().openConnection() instanceof JarURLConnection jar)) {
            warn();
            return;
        }
        jar.setUseCaches(true); // The jar is then shared with its class loader, and not ours to close.
        String directory = Objects.requireNonNullElse(jar.getEntryName(), "");
        for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
            if (!entry.isDirectory() && entry.getName().startsWith(directory)) {
                String name = entry.getName().substring(directory.length());
                if (included.test(prefix + name)) {
                    files.resource(
                            prefix + name,
                            root.createRelative(UriUtils.encodePath(name, UTF_8))
                                    .getURL());
                }
            }
        }
    }

    private void warn() {
        log.warn("Sporf does not attest {}, since it is neither a directory nor in a jar", root);
    }
}
