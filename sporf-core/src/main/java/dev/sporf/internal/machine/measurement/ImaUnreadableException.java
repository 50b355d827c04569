package dev.sporf.internal.machine.measurement;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The IMA list should be there, but cannot be used. */
public final class ImaUnreadableException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String path;
    private final String remedy;

    public ImaUnreadableException(Path path, String problem, String remedy, @Nullable Throwable cause) {
        super("Cannot read the IMA list " + path + ": " + problem + ". " + remedy, cause);
        this.path = path.toString();
        this.remedy = remedy;
    }

    public Path path() {
        return Path.of(path);
    }

    /** What the operator can do about it, in whole sentences. */
    public String remedy() {
        return remedy;
    }
}
