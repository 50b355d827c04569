package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** What Spring Boot's build information says of a jar's source. The build claims it; nothing proves it. */
public final class BuildInfo {
    private static final List<String> ROOTS = List.of("", "WEB-INF/classes/", "BOOT-INF/classes/");
    private static final List<String> FILES = List.of("git.properties", "META-INF/build-info.properties");
    private static final int MAX_BYTES = 1 << 20;

    private final Properties properties = new Properties();

    private BuildInfo() {}

    /** Reads a jar or a directory of classes. */
    public static BuildInfo of(Path code) throws IOException {
        if (Files.isDirectory(code)) {
            return under(code);
        }
        try (FileSystem jar = FileSystems.newFileSystem(code)) {
            return under(jar.getPath("/"));
        }
    }

    /** As the build wrote it, perhaps with a password. Only its {@link #publicUrl} may be kept or shown. */
    public Optional<String> remote() {
        return first("build.sourceUrl", "git.remote.origin.url");
    }

    public Optional<String> commit() {
        return first("build.commit", "git.commit.id.full", "git.commit.id", "git.commit.id.abbrev");
    }

    /** Whether the build had changes that its commit does not. */
    public boolean isDirty() {
        return first("git.dirty").map(Boolean::parseBoolean).orElse(false);
    }

    /** An http or https URL without the parts that may hold credentials: its user, query and fragment. */
    public static Optional<String> publicUrl(String remote) {
        try {
            URI url = new URI(remote.strip());
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            // A password with a / or ? in it ends the authority early, and its pieces pass for a port and a path.
            boolean spilled = Stream.of(url.getRawPath(), url.getRawQuery(), url.getRawFragment())
                    .anyMatch(part -> part != null && part.contains("@"));
            if (!List.of("http", "https").contains(scheme) || url.getHost() == null || spilled) {
                return Optional.empty();
            }
            String port = url.getPort() < 0 ? "" : ":" + url.getPort();
            return Optional.of(new URI(scheme + "://" + url.getHost() + port + url.getRawPath()).toASCIIString());
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static BuildInfo under(Path code) throws IOException {
        BuildInfo info = new BuildInfo();
        for (String root : ROOTS) {
            for (String file : FILES) {
                if (Files.isRegularFile(code.resolve(root + file))) {
                    info.load(code.resolve(root + file), root + file);
                }
            }
        }
        return info;
    }

    private void load(Path file, String name) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] saved = in.readNBytes(MAX_BYTES);
            if (in.read() >= 0) {
                throw new IOException("its " + name + " is larger than " + MAX_BYTES + " bytes");
            }
            // A committer's name may be in any encoding, and is not read.
            String text = new String(saved, UTF_8);
            properties.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
        } catch (IllegalArgumentException e) {
            throw new IOException("its " + name + " is not a properties file", e);
        }
    }

    // A build that had no value leaves its placeholder.
    private Optional<String> first(String... keys) {
        return Stream.of(keys)
                .map(key -> properties.getProperty(key, "").strip())
                .filter(value -> !value.isEmpty() && !value.startsWith("${") && !value.equals("Unknown"))
                .findFirst();
    }
}
