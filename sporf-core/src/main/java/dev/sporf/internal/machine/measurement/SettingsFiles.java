package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.log.CodeDigest;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Tells settings files by their names, and keeps the digest of one with a password out of the application log. */
final class SettingsFiles {
    static final int MAX_BYTES = 1 << 20;

    static final String MOVE_IT = "Move the password to an environment variable, leaving ${NAME} in its place, or to a"
            + " file that is not measured, such as /etc/sporf/secrets/application.properties.";

    private static final String EXTENSION = "\\.(?:properties|ya?ml)$";
    private static final Pattern ANY = Pattern.compile("(?i)" + EXTENSION);
    private static final Pattern SPRINGS =
            Pattern.compile("(?i)(?:^|/)(?:application|bootstrap)(?:-[^/]*)?" + EXTENSION);

    /** Where {@code password} is a label or an example. */
    private static final Pattern TEXTS = Pattern.compile("(?i)(?:^|/)(?:i18n|l10n|locales?|static|templates)/"
            + "|(?:messages?|labels?|strings|bundle|openapi|swagger)[^/]*$");

    private static final Pattern LOCALE = Pattern.compile("_([a-z]{2})(?:_[A-Z]{2})?\\.properties$");
    private static final Set<String> LANGUAGES = Set.of(Locale.getISOLanguages());

    private SettingsFiles() {}

    /** Whether Spring Boot reads a file of this name unasked. */
    static boolean isSprings(String path) {
        return SPRINGS.matcher(path).find();
    }

    static boolean isSettings(String path) {
        if (!ANY.matcher(path).find()) {
            return false;
        }
        Matcher locale = LOCALE.matcher(path);
        boolean translated = locale.find() && LANGUAGES.contains(locale.group(1));
        return isSprings(path) || !(translated || TEXTS.matcher(path).find());
    }

    static byte[] read(InputStream file, String name) throws IOException {
        try (file) {
            byte[] content = file.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new IOException(
                        name + " is over " + (MAX_BYTES >> 20) + " MB, too large to search for passwords");
            }
            return content;
        }
    }

    /** Checks a directory, a jar or a single file that is about to be logged. */
    static void check(Path code) throws IOException {
        if (Files.isDirectory(code)) {
            SortedMap<String, Path> files = CodeDigest.filesUnder(code);
            Predicate<String> searched = hasCode(files.keySet())
                    ? name -> isSprings(name) || (name.startsWith("config/") && isSettings(name))
                    : SettingsFiles::isSettings;
            for (Map.Entry<String, Path> file : files.entrySet()) {
                if (searched.test(file.getKey())) {
                    checkFile(file.getValue());
                }
            }
        } else if (isSettings(String.valueOf(code.getFileName()))) {
            checkFile(code);
        } else {
            checkJar(code);
        }
    }

    /** Checks bytes that get a digest of their own. */
    static void checkAlone(String name, byte[] content) throws ExposedPasswordException {
        if (isSettings(name)) {
            refusePassword(name, content);
        }
    }

    private static void checkFile(Path file) throws IOException {
        String name = file.toString();
        if (isSprings(name) || Files.size(file) <= MAX_BYTES) {
            refusePassword(name, read(Files.newInputStream(file), name));
        }
    }

    /** To guess at a jar with code in it, one needs that very build. A jar of settings alone hides nothing. */
    private static void checkJar(Path file) throws IOException {
        try (ZipFile jar = new ZipFile(file.toFile())) {
            List<? extends ZipEntry> entries = Collections.list(jar.entries());
            if (hasCode(entries.stream().map(ZipEntry::getName).toList())) {
                return;
            }
            for (ZipEntry entry : entries) {
                if (isSprings(entry.getName())) {
                    String name = file + "!/" + entry.getName();
                    refusePassword(name, read(jar.getInputStream(entry), name));
                }
            }
        } catch (ZipException notAJar) {
            // Nothing is loaded from within it.
        }
    }

    private static boolean hasCode(Collection<String> files) {
        return files.stream().anyMatch(name -> name.endsWith(".class") || name.endsWith(".jar"));
    }

    private static void refusePassword(String name, byte[] content) throws ExposedPasswordException {
        Optional<String> key = Passwords.find(name, content);
        if (key.isPresent()) {
            throw new ExposedPasswordException(
                    Text.printable(name) + " has a password under " + key.get()
                            + ". Sporf will not publish the application log, since the password could be guessed from a digest"
                            + " in it.",
                    MOVE_IT + " If the kernel has listed the file too, its list clears only at a reboot.");
        }
    }
}
