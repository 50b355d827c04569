package dev.sporf.verifier;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Orders the names of releases as versions, as in {@code shop-1.10.0-rc1+build7}. */
final class Versions {
    private static final Pattern VERSION = Pattern.compile(
            "([^0-9]*+)([0-9]++(?:\\.[0-9]++)*+)((?:-[0-9A-Za-z]|\\.[A-Za-z])[0-9A-Za-z.-]*+)?(?:\\+[0-9A-Za-z.-]*+)?");
    private static final Pattern PART = Pattern.compile("[0-9]+|[a-z]+");

    private Versions() {}

    /** Below zero if the first is the earlier. Empty unless both are versions with the same text before their numbers. */
    static OptionalInt compare(String first, String second) {
        Matcher a = VERSION.matcher(first);
        Matcher b = VERSION.matcher(second);
        if (!a.matches() || !b.matches() || !a.group(1).equals(b.group(1))) {
            return OptionalInt.empty();
        }
        int order = compare(parts(a.group(2)), parts(b.group(2)), "0");
        if (order != 0) {
            return OptionalInt.of(order);
        }
        // A qualifier marks what comes before the release itself.
        return OptionalInt.of(
                a.group(3) == null || b.group(3) == null
                        ? Boolean.compare(a.group(3) == null, b.group(3) == null)
                        : compare(parts(a.group(3)), parts(b.group(3)), ""));
    }

    private static List<String> parts(String text) {
        return PART.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static int compare(List<String> first, List<String> second, String padding) {
        for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
            String a = i < first.size() ? first.get(i) : padding;
            String b = i < second.size() ? second.get(i) : padding;
            int order = isNumber(a) && isNumber(b) ? new BigInteger(a).compareTo(new BigInteger(b)) : a.compareTo(b);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static boolean isNumber(String part) {
        return !part.isEmpty() && part.charAt(0) <= '9';
    }
}
