package dev.sporf.verifier.internal.cli;

import java.io.File;
import java.util.regex.Pattern;

/** Spells a word of a suggested command so that it can be pasted. */
final class ShellWords {
    // A backslash separates paths on Windows, and is an escape in every other shell. zsh expands a leading =.
    private static final Pattern PLAIN =
            Pattern.compile("(?!=)[\\w@%+=:,./" + (File.separatorChar == '\\' ? "\\\\" : "") + "-]+");

    private ShellWords() {}

    static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
