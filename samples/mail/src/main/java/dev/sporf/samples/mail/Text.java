package dev.sporf.samples.mail;

import java.text.Normalizer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Text as a reader sees it, whatever characters it is made of. */
final class Text {
    /** White space, and the Hangul fillers and the Braille blank, which look like it. */
    private static final Pattern SPACES = Pattern.compile("[\\p{IsWhite_Space}\\u115F\\u1160\\u3164\\uFFA0\\u2800]+");

    /** Joiners, variation selectors and tags have no width, but they shape words and emoji. */
    private static final Pattern SHAPING = Pattern.compile(
            "[\\u200C\\u200D\\u180B-\\u180D\\u180F\\uFE00-\\uFE0F\\x{E0020}-\\x{E007F}\\x{E0100}-\\x{E01EF}]");

    /** Controls, and the rest of Unicode's default ignorable code points, for which Java has no class. */
    private static final Pattern STRAY = Pattern.compile(
            "[\\p{Cc}\\p{Cf}\\u034F\\u17B4\\u17B5\\u2065\\uFFF0-\\uFFF8\\x{E0000}-\\x{E0FFF}&&[^\\p{IsWhite_Space}%s]]"
                    .formatted(SHAPING));

    private static final Pattern GRAPHEME = Pattern.compile("\\X");

    private Text() {}

    /** With single plain spaces between its words, and no stray invisible characters. */
    static String tidy(String text) {
        return SPACES.matcher(STRAY.matcher(text).replaceAll(""))
                .replaceAll(" ")
                .strip();
    }

    static boolean isBlank(String text) {
        return visible(text).isEmpty();
    }

    /** Whether they differ only in spacing, invisible characters, case or normalisation. */
    static boolean lookAlike(String one, String other) {
        return Normalizer.normalize(visible(one), Normalizer.Form.NFKC)
                .equalsIgnoreCase(Normalizer.normalize(visible(other), Normalizer.Form.NFKC));
    }

    /** As many whole graphemes as fit. */
    static String cut(String text, int length) {
        int end = GRAPHEME.matcher(text)
                .results()
                .mapToInt(MatchResult::end)
                .takeWhile(each -> each <= length)
                .max()
                .orElse(0);
        return text.substring(0, end);
    }

    private static String visible(String text) {
        return tidy(SHAPING.matcher(text).replaceAll(""));
    }
}
