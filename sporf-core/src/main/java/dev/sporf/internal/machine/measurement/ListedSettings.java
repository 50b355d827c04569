package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/**
 * Stops the kernel's list before the digest of a settings file with a password in it. The digest stays in the list when
 * the file is mended, so each refused name is noted in the state directory. Not safe for threads.
 */
final class ListedSettings {
    private static final String REBOOT =
            " The kernel's list clears only at a reboot, so then reboot. Change a password that has been published.";

    private final Path notes;
    private final Set<Path> refused = new HashSet<>();

    ListedSettings(Path stateDir) {
        this.notes = stateDir.resolve("withheld");
    }

    void check(LogEntry entry) throws ExposedPasswordException {
        String name = entry.name();
        if (entry.isViolation() || !name.startsWith("/") || !SettingsFiles.isSettings(name)) {
            return;
        }
        Path note = notes.resolve(Sha256.of(name.getBytes(UTF_8)).toString());
        Optional<byte[]> content = read(name);
        Optional<String> key = content.flatMap(bytes -> Passwords.find(name, bytes));
        if (key.isPresent()) {
            // Whatever the digest, since an earlier version will have had a password too.
            throw refusal(name, "has a password under " + key.get(), SettingsFiles.MOVE_IT + REBOOT + write(note));
        }
        boolean noted = refused.contains(note) || Files.exists(note);
        if (noted && content.filter(bytes -> isDigestOf(entry.digest(), bytes)).isEmpty()) {
            throw refusal(name, "had a password when it was listed", SettingsFiles.MOVE_IT + REBOOT);
        }
    }

    /** Call it once a whole list has passed: the host has rebooted since any refusal. */
    void forgetRefusals() throws IOException {
        refused.clear();
        if (Files.isDirectory(notes)) {
            try (DirectoryStream<Path> all = Files.newDirectoryStream(notes)) {
                for (Path note : all) {
                    Files.deleteIfExists(note);
                }
            }
        }
    }

    /** Empty if it is gone, or is another container's, or is another program's and not for this user to read. */
    private static Optional<byte[]> read(String name) throws ExposedPasswordException {
        try {
            // The kernel writes an underscore for a space.
            Path file = Files.notExists(Path.of(name)) ? Path.of(name.replace('_', ' ')) : Path.of(name);
            return Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()
                    ? Optional.of(SettingsFiles.read(Files.newInputStream(file), "it"))
                    : Optional.empty();
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        } catch (IOException | InvalidPathException e) {
            if (!SettingsFiles.isSprings(name)) {
                return Optional.empty();
            }
            throw refusal(
                    name,
                    "cannot be searched for a password (" + Text.printable(e.toString()) + ")",
                    "If it has none, let the user " + System.getProperty("user.name") + " read it. Otherwise: "
                            + SettingsFiles.MOVE_IT + REBOOT);
        }
    }

    /** Returns what the operator must know if that fails. */
    private String write(Path note) {
        refused.add(note);
        try {
            Files.createDirectories(notes);
            Files.write(note, new byte[0]);
            return "";
        } catch (IOException e) {
            return " Do not start again before the reboot: Sporf cannot note this in " + notes + ".";
        }
    }

    private static boolean isDigestOf(String digest, byte[] content) {
        String algorithm = digest.substring(0, digest.indexOf(':'));
        try {
            byte[] hash = MessageDigest.getInstance(algorithm).digest(content);
            return digest.equals(algorithm + ":" + HexFormat.of().formatHex(hash));
        } catch (NoSuchAlgorithmException e) {
            return false;
        }
    }

    private static ExposedPasswordException refusal(String name, String problem, String remedy) {
        return new ExposedPasswordException(
                "The kernel's list holds the digest of " + Text.printable(name) + ", which " + problem
                        + ". Sporf will not publish the list, since a password could be guessed from that digest.",
                remedy);
    }
}
