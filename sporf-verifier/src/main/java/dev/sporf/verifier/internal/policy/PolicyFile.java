package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.file.EditLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** A policy on disk. One that cannot be read is never overwritten. */
public record PolicyFile(Path path) {
    /** An absent or empty file, as {@code mktemp} leaves one, is a policy with no machine yet. */
    public PolicyDocument readOrEmpty() throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("it is not a regular file");
        }
        try {
            byte[] saved = UserFiles.read(path, PolicyReader.MAX_BYTES);
            return saved.length == 0 ? PolicyDocument.EMPTY : PolicyReader.read(saved);
        } catch (NoSuchFileException e) {
            return PolicyDocument.EMPTY;
        }
    }

    /**
     * Changes the policy as it is now, keeping other writers out meanwhile.
     *
     * @return whether it changed; if not, the file keeps its bytes
     */
    public boolean update(UnaryOperator<PolicyDocument> change) throws IOException {
        return update(change, () -> {});
    }

    /** The same, with a step that reads the changed file. If that step fails, the file is put back as it was. */
    public boolean update(UnaryOperator<PolicyDocument> change, Runnable then) throws IOException {
        try (EditLock lock = EditLock.acquire(path)) {
            PolicyDocument before = readOrEmpty();
            PolicyDocument after = change.apply(before);
            if (after.equals(before)) {
                then.run();
                return false;
            }
            byte[] saved = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
            AtomicFile.write(path, readable(after));
            try {
                then.run();
            } catch (RuntimeException e) {
                AtomicFile.write(path, saved);
                throw e;
            }
            return true;
        }
    }

    // Much of a policy comes from a server, which must not be able to make the rest unreadable.
    private static byte[] readable(PolicyDocument policy) throws IOException {
        byte[] content = PolicyWriter.write(policy);
        try {
            PolicyReader.read(content);
            return content;
        } catch (MalformedException e) {
            throw new IOException("the result would not be a valid policy: " + e.getMessage(), e);
        }
    }
}
