package dev.sporf.verifier.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.message.Target;
import java.util.Locale;
import java.util.regex.Pattern;

/** A site's names under {@code .localhost}. Each is one label, so that no site can set a cookie for another. */
final class LocalNames {
    private static final String DOMAIN = ".localhost";
    private static final int MAX_LABEL = 63;

    /** 80 bits, which is too many to find a domain that gets another site's name. */
    private static final int HASH_DIGITS = 20;

    private static final Pattern TOLD_BY_ITS_LETTERS = Pattern.compile("https://[a-z0-9]++(\\.[a-z0-9]++)*+");

    private LocalNames() {}

    /** Easy to type, but {@code a-b.example} and {@code a.b.example} share it, as do a host's ports and schemes. */
    static String spelt(Target site) {
        return site.toUri().getHost().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-") + DOMAIN;
    }

    /** The name that no other origin gets. Only those with a hash have two hyphens in a row. */
    static String own(Target site) {
        String spelt = spelt(site);
        String label = spelt.substring(0, spelt.length() - DOMAIN.length());
        if (TOLD_BY_ITS_LETTERS.matcher(site.origin()).matches() && label.length() <= MAX_LABEL) {
            return spelt;
        }
        // A browser would read what follows "xn--" as Punycode.
        String words = label.replaceAll("-++", "-").replaceAll("^-|-$", "");
        String hash = Sha256.of(site.origin().getBytes(UTF_8)).hex().substring(0, HASH_DIGITS);
        return words.substring(0, Math.min(words.length(), MAX_LABEL - HASH_DIGITS - 2)) + "--" + hash + DOMAIN;
    }
}
