package dev.sporf.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Writes a file that only its owner can ever read, where the file system has such permissions. */
public final class SecretFile {
    private SecretFile() {}

    /** Fails with {@code FileAlreadyExistsException} if anything has that name, even a link that leads nowhere. */
    public static void create(Path file, byte[] content) throws IOException {
        FileChannel channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), mode(file, "rw-------"));
        try (channel) {
            Channels.newOutputStream(channel).write(content);
            channel.force(true);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    /** What gives a new file or directory these permissions. */
    public static FileAttribute<?>[] mode(Path path, String permissions) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
