package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Arrays;
import java.util.List;

/** Spells a file's path as the kernel's list will. */
final class KernelNames {
    private KernelNames() {}

    /** Takes an absolute path. */
    static String of(String path) {
        if (!path.startsWith("/")) {
            throw new MalformedException(
                    "\"" + Text.printable(path) + "\" is not an absolute path, as the kernel's names are");
        }
        List<String> segments = Arrays.stream(path.split("/", -1))
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .toList();
        if (segments.contains("..")) {
            throw new MalformedException("\"" + Text.printable(path)
                    + "\" has a .. segment, and links on the host decide where that leads; give the real path");
        }
        return withoutSpaces("/" + String.join("/", segments));
    }

    static String withoutSpaces(String name) {
        return name.replace(' ', '_');
    }
}
