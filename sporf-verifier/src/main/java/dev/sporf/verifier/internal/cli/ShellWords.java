package dev.sporf.verifier.internal.cli;

import java.util.regex.Pattern;

/** Spells a word of a suggested command so that it can be pasted. */
final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./\\\\-]+");

    private ShellWords() {}

    static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
