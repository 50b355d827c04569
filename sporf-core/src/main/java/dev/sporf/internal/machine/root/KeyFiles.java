package dev.sporf.internal.machine.root;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.SecretFile;
import dev.sporf.internal.protocol.quote.Role;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * What the state directory holds: the software root's keys, as PKCS#8 PEM, and the secret behind a TPM's keys, in hex.
 * Policies name these keys, so a file that exists is never replaced.
 */
final class KeyFiles {
    private static final String PEM_TYPE = "PRIVATE KEY";
    private static final int MAX_FILE_BYTES = 16 * 1024;
    private static final int SECRET_BYTES = 32;
    private static final Pattern SECRET = Pattern.compile("\\p{XDigit}{" + 2 * SECRET_BYTES + "}");
    private static final String RESTORE =
            " Restore it, or delete it to get a new identity, which must be enrolled again.";

    /** A file lock keeps out other processes, but throws at a second thread of this one. */
    private static final Object THIS_PROCESS = new Object();

    private final Path directory;

    KeyFiles(Path directory) {
        this.directory = directory.toAbsolutePath();
    }

    private interface Content {
        String make() throws IOException;
    }

    SoftwareKey loadOrCreate(Role role) throws IOException {
        Path file = directory.resolve(role + "-key.pem");
        String text = readOrCreate(file, "the software root's key", () -> toPem(SoftwareKey.generate()));
        try {
            return fromPem(text);
        } catch (IOException | RuntimeException e) {
            // Bouncy Castle reports a wrong shape with unchecked exceptions of many kinds.
            throw new IOException(
                    "The software root's key " + file + " is damaged, or is not a P-256 key in PKCS#8 PEM." + RESTORE,
                    e);
        }
    }

    byte[] loadOrCreateTpmSecret() throws IOException {
        Path file = directory.resolve("tpm-secret");
        String hex = readOrCreate(file, "the attestation keys' secret", KeyFiles::newSecret)
                .strip();
        if (!SECRET.matcher(hex).matches()) {
            throw new IOException("The attestation keys' secret " + file + " is damaged: it must hold "
                    + 2 * SECRET_BYTES + " hex digits in ASCII, and nothing else." + RESTORE);
        }
        return HexFormat.of().parseHex(hex);
    }

    private static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret) + "\n";
    }

    private String readOrCreate(Path file, String what, Content content) throws IOException {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            try {
                createOnce(file, content);
            } catch (IOException e) {
                throw new IOException(
                        "Cannot write " + what + " " + file + " (" + e
                                + "). Choose a state directory that this user may write, and that outlasts a restart.",
                        e);
            }
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), US_ASCII);
        } catch (IOException e) {
            throw new IOException("Cannot read " + what + " " + file + " (" + e + ")", e);
        }
    }

    private void createOnce(Path file, Content content) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory, SecretFile.mode(directory, "rwx------"));
        }
        Path lockFile = directory.resolve("keys.lock");
        synchronized (THIS_PROCESS) {
            try (FileChannel channel =
                            FileChannel.open(lockFile, Set.of(CREATE, WRITE), SecretFile.mode(directory, "rw-------"));
                    FileLock lock = channel.lock()) {
                if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
                    AtomicFile.writePrivate(file, content.make().getBytes(US_ASCII));
                }
            }
        }
    }

    private static SoftwareKey fromPem(String text) throws IOException {
        try (PemReader reader = new PemReader(new StringReader(text))) {
            PemObject pem = reader.readPemObject();
            if (pem == null || !pem.getType().equals(PEM_TYPE)) {
                throw new IOException("it has no " + PEM_TYPE + " block");
            }
            return SoftwareKey.fromPkcs8(pem.getContent());
        }
    }

    private static String toPem(SoftwareKey key) throws IOException {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(PEM_TYPE, key.toPkcs8()));
        }
        return text.toString();
    }
}
