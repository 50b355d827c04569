package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the two logs will say of jars and directories once they are installed. Nothing is run. */
public final class Build {
    private static final int MAX_FILES = 200_000;

    private final Listing application = new Listing();
    private final Listing ima = new Listing();
    private final Set<Path> visited = new HashSet<>();
    private final Set<Hash> nested = new HashSet<>();

    public Listing application() {
        return application;
    }

    public Listing ima() {
        return ima;
    }

    /** Measures a file that must be a jar: a JVM would pass over one that a failed copy had cut short. */
    public static ClassPathElement measureJar(Path jar) throws IOException {
        if (Files.isDirectory(jar)) {
            throw new IOException("it is a directory, not a jar");
        }
        ClassPathElement element = ClassPathElement.measure(jar);
        if (!element.name().endsWith(".jar")) {
            throw new IOException("it is not a jar, or it is cut short");
        }
        return element;
    }

    /**
     * Adds a jar, and the code that its manifest or index names.
     *
     * @param installed its path on the host, without which it has no {@code ima} entry
     */
    public void addJar(Path jar, Optional<String> installed) throws IOException {
        addLibrary(jar.toRealPath(), installed);
    }

    /** Adds a directory as a process logs it: the jars of a library directory, or else one entry of the class path. */
    public void addDirectory(Path directory, Optional<String> installed) throws IOException {
        DirectoryKind kind = DirectoryKind.of(directory);
        if (kind == DirectoryKind.LIBRARIES) {
            for (Path jar : DirectoryKind.jarsIn(directory)) {
                addJar(jar, installed.map(path -> path + "/" + jar.getFileName()));
            }
            return;
        }
        addClasses(directory, installed);
        if (kind == DirectoryKind.UNPACKED) {
            addClasses(directory.resolve("BOOT-INF/classes"), Optional.empty());
            for (Path jar : DirectoryKind.jarsIn(directory.resolve("BOOT-INF/lib"))) {
                addJar(jar, Optional.empty());
            }
        } else if (kind == DirectoryKind.OTHER) {
            application.remark(
                    "a directory with no classes and no jars of its own is taken to be on the class path",
                    directory.toString());
        }
    }

    /** Adds each file under a directory to {@code ima}. The kernel names a link's target, so links add nothing. */
    public void addTree(Path directory, String installed) throws IOException {
        Path root = directory.toRealPath();
        int rootLength = spelling(root).length();
        for (Path file : walk(root)) {
            String relative = spelling(file).substring(rootLength);
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                ima.add(KernelNames.of(installed + "/" + relative), "sha256:" + hash(file));
            } else if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                ima.remark("left out links and special files; the kernel lists a link's target", relative);
            }
        }
    }

    private void addLibrary(Path jar, Optional<String> installed) throws IOException {
        ClassPathElement element = measureJar(jar);
        // A process does not log a jar again that it has logged within another.
        if (!nested.contains(element.whole())) {
            addEntries(element);
        }
        nested.addAll(element.nested().values());
        installed.ifPresent(path -> ima.add(KernelNames.of(path), "sha256:" + element.whole()));
        if (visited.add(jar.toRealPath())) {
            for (List<String> references : List.of(element.classPath(), element.indexed())) {
                for (String reference : references) {
                    follow(jar, reference, installed);
                }
            }
        }
    }

    private void addClasses(Path directory, Optional<String> installed) throws IOException {
        addEntries(ClassPathElement.measure(directory));
        if (installed.isPresent()) {
            addTree(directory, installed.get());
        }
    }

    private void addEntries(ClassPathElement element) {
        element.entries().forEach(entry -> application.add(entry.name(), entry.digest()));
    }

    private void follow(Path jar, String reference, Optional<String> installed) throws IOException {
        String relative = NameEncoding.decode(reference);
        boolean beside = !relative.startsWith("/") && !relative.contains(":") && !relative.contains("\0");
        if (!beside || !Files.exists(jar.resolveSibling(relative))) {
            application.remark(
                    "the manifest's Class-Path names code that is not beside the jar; add it too", reference);
            return;
        }
        Path code = jar.resolveSibling(relative);
        Optional<String> target = installed.map(path -> sibling(path, relative));
        if (Files.isDirectory(code)) {
            addClasses(code, target);
        } else {
            addLibrary(code, target);
        }
    }

    // A JVM resolves these as URLs, whatever links there are.
    private static String sibling(String path, String relative) {
        URI base = URI.create(NameEncoding.encode(KernelNames.of(path)));
        return NameEncoding.decode(base.resolve(NameEncoding.encode(relative)).getRawPath());
    }

    static List<Path> walk(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            List<Path> files = paths.limit(MAX_FILES + 1).toList();
            if (files.size() > MAX_FILES) {
                throw new IOException("it holds more than " + MAX_FILES + " files");
            }
            return files;
        } catch (UncheckedIOException e) {
            throw new IOException("a part of it cannot be read: " + Text.printable(String.valueOf(e.getMessage())), e);
        }
    }

    // A path's URI keeps its bytes, where its string would lose those that the locale cannot decode.
    private static String spelling(Path path) {
        return NameEncoding.decode(path.toUri().getRawPath());
    }

    private static Hash hash(Path file) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return Hash.finish(digest);
    }
}
