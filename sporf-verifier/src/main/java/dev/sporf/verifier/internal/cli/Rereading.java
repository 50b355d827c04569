package dev.sporf.verifier.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is made from a file, and made anew when that has changed. While it cannot be, the last one stays. */
final class Rereading<T> implements Supplier<T> {
    private final Path file;
    private final Supplier<T> maker;
    private final Console console;
    private List<@Nullable Object> stamp;
    private T made;

    /** @param maker throws a {@link Failure}, which only the first time is passed on */
    Rereading(Path file, Supplier<T> maker, Console console) {
        this.file = file;
        this.maker = maker;
        this.console = console;
        this.stamp = stampOf(file);
        this.made = maker.get();
    }

    @Override
    public synchronized T get() {
        List<@Nullable Object> now = stampOf(file);
        if (!now.equals(stamp)) {
            stamp = now;
            try {
                made = maker.get();
                console.err().println(file + " has changed, and is in force.");
            } catch (Failure e) {
                console.warn(e.getMessage() + ". What it said before stays in force.");
            }
        }
        return made;
    }

    /** Empty for what cannot be read twice, such as a pipe. */
    private static List<@Nullable Object> stampOf(Path file) {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return now.isRegularFile() ? Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size()) : List.of();
        } catch (IOException gone) {
            return List.of();
        }
    }
}
