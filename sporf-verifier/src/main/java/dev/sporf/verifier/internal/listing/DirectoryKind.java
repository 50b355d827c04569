package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a directory is to a JVM. */
public enum DirectoryKind {
    /** A Spring Boot jar that was unpacked, and is started with its launcher. */
    UNPACKED,
    CLASSES,
    /** Jars, as {@code -cp 'lib/*'} takes them. */
    LIBRARIES,
    /** Resources, or no part of an application. */
    OTHER;

    private static final String CLASS = ".class";
    private static final int MAX_CLASS_BYTES = 1 << 20;

    public static DirectoryKind of(Path directory) throws IOException {
        if (Files.isDirectory(directory.resolve("BOOT-INF/classes"))) {
            return UNPACKED;
        }
        if (!classesUnder(directory.toRealPath()).isEmpty()) {
            return CLASSES;
        }
        return jarsIn(directory).isEmpty() ? OTHER : LIBRARIES;
    }

    /** Whether a class loader would find a class here. A tree may hold classes somewhere, and be no root for them. */
    public static boolean isRootOfClasses(Path directory) throws IOException {
        Path root = directory.toRealPath();
        for (Path file : classesUnder(root)) {
            String path = root.relativize(file).toString().replace(File.separatorChar, '/');
            String name = path.substring(0, path.length() - CLASS.length());
            // A class file spells its own name.
            try (InputStream in = Files.newInputStream(file)) {
                if (new String(in.readNBytes(MAX_CLASS_BYTES), UTF_8).contains(name)) {
                    return true;
                }
            }
        }
        return false;
    }

    static List<Path> jarsIn(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file ->
                            file.toString().endsWith(".jar") || file.toString().endsWith(".JAR"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        }
    }

    private static List<Path> classesUnder(Path root) throws IOException {
        return Build.walk(root).stream()
                .filter(file -> file.toString().endsWith(CLASS) && Files.isRegularFile(file))
                .toList();
    }
}
