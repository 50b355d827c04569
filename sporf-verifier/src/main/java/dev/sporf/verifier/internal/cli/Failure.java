package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Ends a command with one message and an exit code. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int exitCode;

    Failure(int exitCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exitCode = exitCode;
    }

    static Failure usage(String message) {
        return new Failure(Exit.USAGE, message, null);
    }

    /** An argument that the library refused. */
    static Failure usage(IllegalArgumentException cause) {
        return new Failure(Exit.USAGE, Text.printable(String.valueOf(cause.getMessage())), cause);
    }

    /** For example: cannot "read the policy" policy.json, and why. */
    static Failure cannot(String action, Path file, Exception cause) {
        String why = cause instanceof IOException io ? UserFiles.explain(io) : cause.getMessage();
        return new Failure(Exit.USAGE, "cannot " + action + " " + Text.printable(file.toString()) + ": " + why, cause);
    }

    int exitCode() {
        return exitCode;
    }
}
