package dev.sporf.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads and tests the native library, once for each class loader, and remembers why that failed. */
final class NativeLibrary {
    /** The system property that names where to unpack the library, under a name that is the same at each start. */
    static final String DIRECTORY = "sporf.native.dir";

    /** The system property that names a copy of the library, for a host where nothing writable may hold code. */
    static final String COPY = "sporf.native.file";

    /** The system property that limits the choice of a vector kernel to one of {@link #KERNELS}. */
    static final String KERNEL = "sporf.native.kernel";

    private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);
    private static final List<String> KERNELS = List.of("auto", "ifma", "avx2", "none");
    private static final String FILE = "libsporf.so";
    private static final String STABLE_DIRECTORY = "sporf-native";
    private static final String PLATFORM = platform();
    private static final String FOLDER = "native/" + PLATFORM + "/";
    private static final Optional<String> FAILURE = load();

    private NativeLibrary() {}

    /** Why {@link NativeEngine} cannot be used, or empty if it can. */
    static Optional<String> failure() {
        return FAILURE;
    }

    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
        return system + "-" + System.getProperty("os.arch");
    }

    private static Optional<String> load() {
        try (InputStream library = NativeLibrary.class.getResourceAsStream(FOLDER + FILE)) {
            if (library == null) {
                return Optional.of(whyAbsent());
            }
            byte[] bytes = library.readAllBytes();
            String copy = System.getProperty(COPY);
            if (copy == null) {
                unpackAndLoad(bytes);
            } else if (holds(Path.of(copy), bytes)) {
                System.load(Path.of(copy).toAbsolutePath().toString());
            } else {
                return Optional.of("-D" + COPY + "=" + copy + " is not a copy of this jar's " + FOLDER + FILE);
            }
            chooseKernel();
            try (Engine engine = new NativeEngine(/* protect= */ true)) {
                return SelfTest.passes(engine) ? Optional.empty() : Optional.of("it failed its self-test");
            }
        } catch (IOException e) {
            return Optional.of("it could not be unpacked (" + e + "); set -D" + DIRECTORY + " to a writable directory");
        } catch (LinkageError | RuntimeException e) {
            return Optional.of("it could not be loaded (" + e + "); set -D" + DIRECTORY
                    + " if the temporary directory is mounted noexec");
        }
    }

    /** Another version's library would be called with this one's arguments. */
    private static boolean holds(Path file, byte[] library) throws IOException {
        return Files.isRegularFile(file) && Files.isReadable(file) && Arrays.equals(Files.readAllBytes(file), library);
    }

    private static void chooseKernel() {
        String id = System.getProperty(KERNEL, "auto");
        if (!KERNELS.contains(id)) {
            LOG.warn("-D{}={} is none of {}, so no vector kernel is used", KERNEL, id, KERNELS);
        }
        String failed = NativeCalls.chooseKernel(id);
        if (failed != null) {
            LOG.error("The {} failed its self-test, and is not used. Suspect the compiler or the CPU.", failed);
        }
    }

    private static String whyAbsent() throws IOException {
        try (InputStream reason = NativeLibrary.class.getResourceAsStream(FOLDER + "not-built.txt")) {
            if (reason == null) {
                return "this jar has none for " + PLATFORM + "; a jar built on Linux has linux-amd64 and linux-aarch64";
            }
            return "when this jar was built, " + new String(reason.readAllBytes(), UTF_8).strip();
        }
    }

    /**
     * IMA logs the library's path, so a policy can allow it only if that path is stable. But the JVM lets only one class
     * loader have a path, and a directory that exists may be anyone's: then a random name has to do.
     */
    private static void unpackAndLoad(byte[] library) throws IOException {
        String named = System.getProperty(DIRECTORY);
        if (named == null) {
            loadFrom(Files.createTempDirectory("sporf-"), library);
            return;
        }
        Path parent = Path.of(named);
        Path stable = parent.resolve(STABLE_DIRECTORY);
        FileAttribute<?> ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        try {
            loadFrom(Files.createDirectory(stable, ownerOnly), library);
        } catch (FileAlreadyExistsException | UnsatisfiedLinkError e) {
            loadFrom(Files.createTempDirectory(parent, "sporf-"), library);
            LOG.warn("{} is taken ({}), so {} has a random path, which an ima baseline will reject", stable, e, FILE);
        }
    }

    /** The directory is new and has mode 0700, so no other user can swap the file. Once mapped, it is not needed. */
    private static void loadFrom(Path directory, byte[] library) throws IOException {
        Path file = directory.resolve(FILE).toAbsolutePath();
        try {
            Files.write(file, library);
            System.load(file.toString());
        } finally {
            deleteOrDefer(directory, file);
        }
    }

    /** NFS keeps a mapped file, and so its directory. That is no reason to give up a library that has loaded. */
    private static void deleteOrDefer(Path directory, Path file) {
        try {
            Files.deleteIfExists(file);
            Files.delete(directory);
        } catch (IOException e) {
            directory.toFile().deleteOnExit();
            file.toFile().deleteOnExit();
        }
    }
}
