package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * One jar or directory, measured without running it. A process that has it on its class path logs these entries.
 *
 * @param nested the libraries inside a Spring Boot jar or a WAR. {@code whole} covers them too; these say which changed
 * @param classPath the further code that its manifest names, as URLs relative to it
 * @param bootClassPath what its manifest adds to the boot class path when it is an agent
 * @param indexed the jars that its index names, which Java 17 also loads from
 */
public record ClassPathElement(
        String name,
        Hash whole,
        Map<String, Hash> nested,
        List<String> classPath,
        List<String> bootClassPath,
        List<String> indexed) {

    private static final Pattern NESTED_JAR = Pattern.compile("(BOOT|WEB)-INF/lib(-provided)?/.+\\.jar");
    private static final int MAX_INDEX_BYTES = 1 << 20;

    public static ClassPathElement measure(Path code) throws IOException {
        if (Files.isDirectory(code)) {
            SortedMap<String, Path> files = CodeDigest.filesUnder(code);
            return plain(CodeName.ofDirectory(files.keySet()), CodeDigest.ofFiles(files));
        }
        Hash whole = CodeDigest.of(code);
        JarFile jar;
        try {
            jar = new JarFile(code.toFile(), false);
        } catch (ZipException notAJar) {
            return plain(CodeName.UNNAMED, whole);
        }
        try (jar) {
            return ofJar(jar, whole);
        }
    }

    /** The nested libraries come first, so that a rejection names the one that changed. */
    public List<LogEntry> entries() {
        return entries("");
    }

    public List<LogEntry> entries(String prefix) {
        List<LogEntry> entries = new ArrayList<>();
        nested.forEach((library, digest) -> entries.add(LogEntry.of(prefix + library, digest)));
        entries.add(LogEntry.of(prefix + name, whole));
        return entries;
    }

    public static ClassPathElement plain(String name, Hash whole) {
        return new ClassPathElement(name, whole, Map.of(), List.of(), List.of(), List.of());
    }

    private static ClassPathElement ofJar(JarFile jar, Hash whole) throws IOException {
        Manifest manifest = jar.getManifest();
        Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        return new ClassPathElement(
                CodeName.ofJar(jar, attributes),
                whole,
                nestedJars(jar),
                words(attributes.getValue("Class-Path")),
                words(attributes.getValue("Boot-Class-Path")),
                indexedJars(jar));
    }

    private static Map<String, Hash> nestedJars(JarFile jar) throws IOException {
        SortedMap<String, Hash> nested = new TreeMap<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            if (NESTED_JAR.matcher(entry.getName()).matches()) {
                try (InputStream in = jar.getInputStream(entry)) {
                    nested.put(entry.getName(), CodeDigest.of(in));
                }
            }
        }
        return Collections.unmodifiableSortedMap(nested);
    }

    private static List<String> indexedJars(JarFile jar) throws IOException {
        JarEntry index = jar.getJarEntry("META-INF/INDEX.LIST");
        if (index == null) {
            return List.of();
        }
        try (InputStream in = jar.getInputStream(index)) {
            String text = new String(in.readNBytes(MAX_INDEX_BYTES), UTF_8);
            if (in.read() >= 0) {
                throw new IOException("its index is larger than " + MAX_INDEX_BYTES + " bytes");
            }
            return text.lines().filter(line -> line.endsWith(".jar")).toList();
        }
    }

    private static List<String> words(@Nullable String value) {
        return value == null || value.isBlank()
                ? List.of()
                : List.of(value.strip().split("\\s+"));
    }
}
