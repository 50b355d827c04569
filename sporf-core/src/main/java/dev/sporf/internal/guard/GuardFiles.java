package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Reads the files that a guard's settings name. An error names the setting, the file and the cause. */
public final class GuardFiles {
    private GuardFiles() {}

    public static List<FvdsPublicKey> knownClients(String setting, Path file) throws IOException {
        return read(setting, file, ClientKeyFiles::readPublic);
    }

    public static GuardSettings.Secret secret(String setting, Path file) throws IOException {
        return read(setting, file, saved -> {
            String secret = SavedText.decode(saved).strip();
            if (secret.length() < GuardSettings.Secret.MIN_LENGTH) {
                throw new MalformedException("a secret needs at least " + GuardSettings.Secret.MIN_LENGTH
                        + " characters; make one with: openssl rand -base64 32");
            }
            return GuardSettings.Secret.of(secret);
        });
    }

    private static <T> T read(String setting, Path file, Function<byte[], T> reader) throws IOException {
        String failure = "Cannot use " + file + " (" + setting + "): ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] saved = in.readNBytes(ClientKeyFiles.MAX_SIZE + 1);
            if (saved.length == 0) {
                throw new MalformedException("it is empty");
            }
            if (saved.length > ClientKeyFiles.MAX_SIZE) {
                throw new MalformedException("it is larger than 16 MB");
            }
            return reader.apply(saved);
        } catch (NoSuchFileException e) {
            throw new IOException(failure + "there is no such file", e);
        } catch (AccessDeniedException e) {
            throw new IOException(failure + "permission denied", e);
        } catch (IOException | MalformedException e) {
            throw new IOException(failure + e.getMessage(), e);
        }
    }
}
