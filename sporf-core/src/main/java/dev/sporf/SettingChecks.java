package dev.sporf;

import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses a setting that cannot work, by name. */
final class SettingChecks {
    private static final Duration LONGEST = Duration.ofDays(1);

    private SettingChecks() {}

    static void range(String name, long value, long least, long most) {
        if (value < least) {
            throw refuse(name, value, "must be at least " + least);
        }
        if (value > most) {
            throw refuse(name, value, "must be at most " + most);
        }
    }

    static void duration(String name, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0) {
            throw refuse(name, show(value), "must be from " + show(least) + " to a day");
        }
    }

    static void shorter(String name, Duration value, String otherName, Duration other) {
        if (value.compareTo(other) >= 0) {
            throw refuse(name, show(value), "must be shorter than " + otherName + ", which is " + show(other));
        }
    }

    static void scheme(String scheme, boolean precompute) {
        if (scheme.equals(KeyLeaf.ECDSA_P256)) {
            return;
        }
        if (SchemeName.parse(scheme).isEmpty()) {
            List<SchemeName> secure = SchemeName.all().stream()
                    .filter(name -> !name.isPaperProfile())
                    .toList();
            throw refuse(
                    "sporf.keys.scheme",
                    scheme,
                    "must be " + KeyLeaf.ECDSA_P256 + " or one of " + secure + ", with -1024 for the paper's profile");
        }
        if (!precompute) {
            throw refuse(
                    "sporf.keys.precompute",
                    false,
                    "the keys of " + scheme + " must be quoted before they sign, and so made ahead");
        }
    }

    static void sharing(String store, String scheme) {
        if (!scheme.equals(KeyLeaf.ECDSA_P256)) {
            throw new IllegalArgumentException("sporf.store is " + store + ", but sporf.keys.scheme " + scheme
                    + " has a key proof for each response, which only the node that signed can give. Use "
                    + KeyLeaf.ECDSA_P256 + ", or sporf.store=memory with sticky routing");
        }
    }

    static void urls(String name, List<URI> urls, int most) {
        urls.forEach(url -> url(name, url));
        if (urls.size() > most || Set.copyOf(urls).size() < urls.size()) {
            throw refuse(name, urls, "must name at most " + most + " servers, each once");
        }
    }

    static void url(String name, @Nullable URI url) {
        if (url == null) {
            return;
        }
        boolean isHttp = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!isHttp || url.getHost() == null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw refuse(name, url, "must be an http or https URL with a host and no query");
        }
    }

    private static String show(Duration duration) {
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }

    private static IllegalArgumentException refuse(String name, Object value, String rule) {
        return new IllegalArgumentException(name + " is " + value + ", but " + rule);
    }
}
