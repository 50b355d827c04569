package dev.sporf.internal.guard;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.io.IOException;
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
        try {
            byte[] saved = UserFiles.read(file, ClientKeyFiles.MAX_SIZE);
            if (saved.length == 0) {
                throw new MalformedException("it is empty");
            }
            return reader.apply(saved);
        } catch (IOException e) {
            throw new IOException(failure + UserFiles.explain(e), e);
        } catch (MalformedException e) {
            throw new IOException(failure + e.getMessage(), e);
        }
    }
}
