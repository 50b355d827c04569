package dev.sporf.internal.machine.measurement;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;

/**
 * What the file system says of a file without opening it.
 *
 * @param inode equal for the same file under any name
 * @param changed the ctime, which every write and rename moves, and which no call sets back
 */
record Stamp(Object inode, FileTime modified, FileTime changed) {
    /** Of a path that leads to no file. */
    static final Stamp NONE = new Stamp("none", FileTime.fromMillis(0), FileTime.fromMillis(0));

    private static final String ATTRIBUTES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:fileKey,lastModifiedTime,ctime"
                    : "fileKey,lastModifiedTime";

    static Stamp of(Path file) {
        try {
            Map<String, Object> read = Files.readAttributes(file, ATTRIBUTES);
            FileTime modified = (FileTime) Objects.requireNonNull(read.get("lastModifiedTime"));
            return new Stamp(Objects.requireNonNullElse(read.get("fileKey"), file), modified, (FileTime)
                    read.getOrDefault("ctime", modified));
        } catch (IOException e) {
            return NONE;
        }
    }

    boolean isSameFileAs(Stamp other) {
        return inode.equals(other.inode);
    }
}
