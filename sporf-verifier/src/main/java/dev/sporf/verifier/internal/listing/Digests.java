package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells digests as a policy lists them: {@code <algorithm>:<hex>}, in lower case. */
public final class Digests {
    private static final Pattern DIGEST = Pattern.compile("(?:([a-z][a-z0-9:_-]{0,63}):)?([0-9a-f]{1,256})");
    private static final Map<Integer, String> USUAL =
            Map.of(32, "md5", 40, "sha1", 56, "sha224", 64, "sha256", 96, "sha384", 128, "sha512");

    // The kernel may put a type first, as in verity:sha256.
    private static final Pattern STRONG =
            Pattern.compile("(?:ima:|verity:)?(?:sha(?:224|256|384|512)|sha3-(?:256|384|512)|sm3):[0-9a-f]+");

    private Digests() {}

    /** Without an algorithm, the length decides among MD5, SHA-1 and SHA-2. */
    public static String parse(String text) {
        Matcher parts = DIGEST.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new MalformedException("expected a digest such as sha256:<64 hex digits>");
        }
        String hex = parts.group(2);
        String usual = USUAL.get(hex.length());
        String algorithm = parts.group(1) == null ? usual : parts.group(1);
        if (algorithm == null || (USUAL.containsValue(algorithm) && !algorithm.equals(usual))) {
            throw new MalformedException("a digest of " + hex.length() + " hex digits is cut short or too long");
        }
        return algorithm + ":" + hex;
    }

    /** Whether a policy can list this digest, which a log states, exactly as it is. */
    public static boolean isListable(String digest) {
        try {
            return parse(digest).equals(digest);
        } catch (MalformedException e) {
            return false;
        }
    }

    public static boolean isStrong(String digest) {
        return STRONG.matcher(digest).matches() && isListable(digest);
    }

    static boolean isSha1(String digest) {
        return digest.startsWith("sha1:") && isListable(digest);
    }

    static boolean isZero(String digest) {
        return digest.substring(digest.lastIndexOf(':') + 1).chars().allMatch(digit -> digit == '0');
    }
}
