package dev.sporf.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that a user names, and says why one cannot be used. */
public final class UserFiles {
    private UserFiles() {}

    /** The file is past its limit. */
    public static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1;

        private TooLargeException(int maxBytes) {
            super("it is larger than " + (maxBytes >> 20) + " MB");
        }
    }

    /** Reads to the end, since pipes and the kernel's files state no size. */
    public static byte[] read(Path file, int maxBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, maxBytes);
        }
    }

    public static byte[] read(InputStream in, int maxBytes) throws IOException {
        byte[] content = in.readNBytes(maxBytes);
        if (content.length == maxBytes && in.read() >= 0) {
            throw new TooLargeException(maxBytes);
        }
        return content;
    }

    /** The cause in words, without the file's name, which is all that most of the JDK's messages hold. */
    public static String explain(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
        return reason == null ? e.getClass().getSimpleName() : reason;
    }
}
