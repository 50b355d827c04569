package dev.sporf.verifier.internal.listing;

import dev.sporf.verifier.internal.policy.Exclude;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns one of Keylime's excludes, a regular expression that is anchored at the start only, into a glob. */
final class RegexExclude {
    /** Anything, anything within a segment, an escaped mark, or a character that stands for itself. */
    private static final Pattern TOKEN =
            Pattern.compile("(\\.\\*)|(\\[\\^/]\\*)|\\\\([\\p{Punct} &&[^*]])|([^\\\\.*+?^$|()\\[\\]{}])");

    private RegexExclude() {}

    /** Empty unless a glob means the same. */
    static Optional<Exclude> translate(String regex) {
        StringBuilder glob = new StringBuilder();
        // Stars side by side would read as **, so a run of wildcards is written once, as its widest.
        int stars = 0;
        int at = regex.startsWith("^") ? 1 : 0;
        Matcher token = TOKEN.matcher(regex);
        while (token.region(at, regex.length()).lookingAt()) {
            if (token.group(1) != null || token.group(2) != null) {
                stars = Math.max(stars, token.group(1) != null ? 2 : 1);
            } else {
                glob.append("*".repeat(stars)).append(token.group(3) != null ? token.group(3) : token.group(4));
                stars = 0;
            }
            at = token.end();
        }
        return switch (regex.substring(at)) {
            case "" -> Optional.of(new Exclude(glob + "**"));
            case "$" -> Optional.of(new Exclude(glob + "*".repeat(stars)));
            default -> Optional.empty();
        };
    }
}
