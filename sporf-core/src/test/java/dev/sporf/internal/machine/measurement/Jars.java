package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes small jars. */
final class Jars {
    private Jars() {}

    /** The contents are given with one character for each byte. */
    static Path write(Path jar, String manifest, Map<String, String> files) throws IOException {
        SortedMap<String, String> all = new TreeMap<>(files);
        all.put("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n" + manifest + "\n");
        Files.createDirectories(requireNonNull(jar.getParent()));
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> file : all.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTime(1_000_000_000_000L);
                out.putNextEntry(entry);
                out.write(file.getValue().getBytes(ISO_8859_1));
            }
        }
        return jar;
    }

    static Path library(Path jar, String packageName) throws IOException {
        return write(jar, "", Map.of(packageName + "/A.class", ""));
    }
}
