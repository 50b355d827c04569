package dev.sporf.internal.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The host under examination, and the process that examines it.
 *
 * @param root where its files are
 * @param dataGroup the group whose files the IMA policy leaves out
 * @param programs files that this process has run or mapped, as the kernel names them
 * @param reads files that it has only read
 */
record ExaminedHost(Path root, String user, String dataGroup, List<String> programs, List<String> reads) {
    private static final int MAX_TEXT_BYTES = 64 << 10;

    static ExaminedHost ofThisProcess() {
        Path jdk = Path.of(System.getProperty("java.home"));
        Stream<Path> classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .limit(1)
                .map(Path::of);
        return new ExaminedHost(
                Path.of("/"),
                System.getProperty("user.name"),
                "sporf-data",
                kernelNames(Stream.of(jdk.resolve("bin/java"), jdk.resolve("lib/libjava.so"))),
                kernelNames(Stream.concat(Stream.of(jdk.resolve("lib/modules")), classPath)));
    }

    private static List<String> kernelNames(Stream<Path> files) {
        // The kernel writes a space in a name as an underscore.
        return files.map(file -> withoutLinks(file).toString().replace(' ', '_'))
                .toList();
    }

    private static Path withoutLinks(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException e) {
            return file.toAbsolutePath();
        }
    }

    Path file(String absolute) {
        return root.resolve(absolute.substring(1));
    }

    boolean has(String absolute) {
        return Files.exists(file(absolute));
    }

    /** The start of a file, or nothing if it cannot be read. */
    String text(String absolute) {
        try (InputStream in = Files.newInputStream(file(absolute))) {
            return new String(in.readNBytes(MAX_TEXT_BYTES), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
