package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the file behind a class loader's URL. */
final class CodeLocation {
    /** An archive, then perhaps a path within it, as the JDK, Spring Boot and Tomcat each write that. */
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile("(?:jar:)?nested:(.*?)/!.*"),
            Pattern.compile("(?:jar:)?war:file:(.*?)[*^]/.*"),
            Pattern.compile("jar:file:(.*?)!/.*"),
            Pattern.compile("file:([^#]*).*", Pattern.CASE_INSENSITIVE));

    private static final Pattern LOCAL_HOST = Pattern.compile("^//(localhost)?(?=/)");

    private CodeLocation() {}

    /** The outermost file or directory; empty if the code is not on a file system. */
    static Optional<Path> fileOf(String url) throws IOException {
        for (Pattern form : FORMS) {
            Matcher matcher = form.matcher(url);
            if (matcher.matches()) {
                return Optional.of(decode(LOCAL_HOST.matcher(matcher.group(1)).replaceFirst("")));
            }
        }
        return Optional.empty();
    }

    /** Resolves a reference in a jar's manifest as the JDK does, which takes more than {@link URI} would. */
    static String resolve(Path jar, String reference) {
        try {
            return new URL(jar.toUri().toURL(), reference).toString();
        } catch (MalformedURLException unknownScheme) {
            return reference;
        }
    }

    private static Path decode(String path) throws IOException {
        try {
            return new File(URLDecoder.decode(path.replace("+", "%2B"), UTF_8)).toPath();
        } catch (IllegalArgumentException e) {
            throw new IOException("Cannot measure " + path + " on the class path: it is not a valid URL's path", e);
        }
    }
}
