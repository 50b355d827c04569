package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Digests of files and directories. Only contents and relative names count: no times, owners or locations. */
public final class CodeDigest {
    private static final int MAX_FILES = 200_000;
    private static final int BUFFER_BYTES = 16 << 10;

    private CodeDigest() {}

    public static Hash of(Path code) throws IOException {
        return Files.isDirectory(code) ? ofFiles(filesUnder(code)) : ofFile(code);
    }

    public static Hash of(InputStream in) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            digest.update(buffer, 0, read);
        }
        return Hash.finish(digest);
    }

    /** One digest for all, so that a removed file shows, and a small file with a secret has no digest of its own. */
    static Hash ofFiles(SortedMap<String, Path> files) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            digest.update(new Encoder()
                    .str(file.getKey())
                    .hash(ofFile(file.getValue()))
                    .toArray());
        }
        return Hash.finish(digest);
    }

    /** The regular files by their relative names. Links are followed, as a class loader follows them. */
    public static SortedMap<String, Path> filesUnder(Path directory) throws IOException {
        return filesUnder(directory, path -> {});
    }

    /** Also shows the visitor every file, link and directory, the last before it is listed. */
    public static SortedMap<String, Path> filesUnder(Path directory, Consumer<Path> visitor) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        Files.walkFileTree(
                directory, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    private int visited;

                    @Override
                    public FileVisitResult preVisitDirectory(Path below, BasicFileAttributes attributes) {
                        visitor.accept(below);
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                        if (++visited > MAX_FILES) {
                            throw new IOException(directory + " holds more than " + MAX_FILES + " files");
                        }
                        visitor.accept(file);
                        String name = directory.relativize(file).toString().replace(File.separatorChar, '/');
                        if (attributes.isRegularFile() && files.put(name, file) != null) {
                            throw new IOException("two files are called " + name + " in this locale; use a UTF-8 one");
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                        if (failure instanceof FileSystemLoopException) {
                            // A link to a directory above it leads to no file that the walk would miss.
                            return FileVisitResult.CONTINUE;
                        }
                        throw failure;
                    }
                });
        return files;
    }

    private static Hash ofFile(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException(file + " is neither a regular file nor a directory");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(in);
        }
    }
}
