package dev.sporf.internal.measurement;

import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import static java.nio.charset.StandardCharsets.UTF_8;
import java.net.MalformedURLException;
import java.net.URL;

/** Finds the file behind a class loader's URL. */
final class CodeLocation {
    /** An archive, then perhaps a path within it, as the JDK, Spring Boot and Tomcat each write that. */
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile("(?:jar:)?nested:(.*?)/!.*"),
            Pattern.compile("(?:jar:)?war:file:(.*?)[*^]/.*"),
            Pattern.compile("jar:file:(.*?)!/.*"),
            Pattern.compile("file:([^#]*).*"));

    private static final Pattern LOCAL_HOST = Pattern.compile("^//(localhost)?(?=/)");

    private CodeLocation() {}

    /** The outermost file or directory; empty if the code is not on a file system. */
    static Optional<Path> fileOf(String url) {
        return FORMS.stream()
                .map(form -> form.matcher(url))
                .filter(Matcher::matches)
                .findFirst()
                .map(form -> decode(LOCAL_HOST.matcher(form.group(1)).replaceFirst("")));
    }

    /** Resolves a reference in a jar's manifest as the JDK does, which takes more than {@link URI} would. */
    static String resolve(Path jar, String reference) throws MalformedURLException {
        return new URL(jar.toUri().toURL(), reference).toString();
    }

    private static Path decode(String path) {
        return new File(URLDecoder.decode(path.replace("+", "%2B"), UTF_8)).toPath();
    }
}
