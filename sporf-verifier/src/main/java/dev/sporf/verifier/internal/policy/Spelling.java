package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Refuses a word that a policy does not know, and guesses which was meant. */
final class Spelling {
    private static final int MAX_EDITS = 2;

    private Spelling() {}

    /** A field that is skipped could be a check that the author relies on. */
    static void refuseUnknownFields(JsonValue object, String... known) {
        List<String> names = List.of(known);
        object.fields().forEach((name, value) -> {
            if (!names.contains(name)) {
                throw value.malformed(unknown("field", name, names));
            }
        });
    }

    /** Reads the constant whose {@code toString} is this string. */
    static <E extends Enum<E>> E oneOf(JsonValue json, String what, E[] constants) {
        List<String> names = Arrays.stream(constants).map(E::toString).toList();
        int index = names.indexOf(json.text());
        if (index < 0) {
            throw json.malformed(unknown(what, json.text(), names));
        }
        return constants[index];
    }

    static String unknown(String what, String word, Collection<String> known) {
        String hint = known.stream()
                .filter(candidate -> isNear(word, candidate))
                .min(Comparator.comparingInt(candidate -> distance(fold(word), fold(candidate))))
                .map(meant -> "did you mean \"" + Text.printable(meant) + "\"?")
                .orElse(known.isEmpty() ? "there are none" : Text.printable("known are " + String.join(", ", known)));
        return "unknown " + what + " \"" + Text.printable(word) + "\"; " + hint;
    }

    private static boolean isNear(String word, String candidate) {
        String typed = fold(word);
        String meant = fold(candidate);
        if (typed.length() > 2 && meant.startsWith(typed)) {
            return true;
        }
        return Math.abs(typed.length() - meant.length()) <= MAX_EDITS && distance(typed, meant) <= MAX_EDITS;
    }

    private static String fold(String word) {
        return Text.printable(word).toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }

    /** Levenshtein's. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int[] above = row.clone();
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substitution = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(substitution, Math.min(above[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
