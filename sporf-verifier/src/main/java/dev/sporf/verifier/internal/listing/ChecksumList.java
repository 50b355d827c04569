package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of {@code sha256sum} and its kin, and Keylime's flat allowlist, which has the same shape. */
final class ChecksumList {
    private static final Pattern PLAIN =
            Pattern.compile("((?:[\\w:-]{1,64}:)?\\p{XDigit}{8,})(?: [ *]|\\h)(.+)", Pattern.DOTALL);
    private static final Pattern TAGGED =
            Pattern.compile("([A-Za-z][\\w/-]{0,31}) ?\\((.+)\\) ?= (\\p{XDigit}+)\\h*", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.?)", Pattern.DOTALL);
    private static final Pattern INDENT = Pattern.compile("^\\h+");
    private static final String KEYRING = "%keyring:";

    private final Listing listing;
    private final Optional<String> directory;
    private final boolean allowSha1;

    ChecksumList(Listing listing, Optional<String> directory, boolean allowSha1) {
        this.listing = listing;
        this.directory = directory;
        this.allowSha1 = allowSha1;
    }

    void read(String text) {
        // sha256sum --zero ends each line with a NUL, and its names may hold line ends.
        List<String> lines = text.endsWith("\0") ? List.of(text.split("\0", -1)) : SavedText.lines(text);
        for (int i = 0; i < lines.size(); i++) {
            try {
                readLine(INDENT.matcher(lines.get(i)).replaceFirst(""));
            } catch (MalformedException e) {
                throw new MalformedException("line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
    }

    private void readLine(String line) {
        if (line.isBlank() || line.startsWith("#")) {
            return;
        }
        boolean escaped = line.startsWith("\\");
        String rest = escaped ? line.substring(1) : line;
        Matcher plain = PLAIN.matcher(rest);
        Matcher tagged = TAGGED.matcher(rest);
        if (plain.matches()) {
            String name = trimmed(plain.group(2));
            add(escaped ? unescape(name) : name, Digests.parse(plain.group(1)));
        } else if (tagged.matches()) {
            String digest = Digests.parse(algorithm(tagged.group(1)) + ":" + tagged.group(3));
            add(escaped ? unescape(tagged.group(2)) : tagged.group(2), digest);
        } else {
            throw new MalformedException("expected a digest and a name as sha256sum prints them, an IMA list or a"
                    + " Keylime policy, but found \"" + Text.printable(line) + "\"");
        }
    }

    private void add(String name, String digest) {
        if (name.startsWith(KEYRING)) {
            listing.leaveOut(KeylimePolicy.KEYRINGS, name.substring(KEYRING.length()));
            return;
        }
        if (name.contains("\uFFFD")) {
            listing.remark("these names are not UTF-8; if the list was saved in another encoding, none matches", name);
        }
        listing.carry(name.equals("boot_aggregate") ? name : KernelNames.of(absolute(name)), digest, allowSha1);
    }

    private String absolute(String name) {
        if (name.isEmpty() || name.equals("-") || name.contains("\0")) {
            throw new MalformedException("the digest has no file's name beside it");
        }
        if (name.startsWith("/")) {
            directory.ifPresent(unused -> listing.remark("--path does not move absolute names", name));
            return name;
        }
        return directory
                .map(start -> start + "/" + name)
                .orElseThrow(() -> new MalformedException("\"" + Text.printable(name) + "\" is relative, and the"
                        + " kernel's names are absolute; give its directory on the host with --path"));
    }

    // Editors leave spaces around a name far more often than a file has them.
    private String trimmed(String name) {
        String trimmed = name.strip();
        if (!trimmed.equals(name)) {
            listing.remark("took the white space around these names to be no part of them", name);
        }
        return trimmed;
    }

    /** OpenSSL 3 calls SHA-256 SHA2-256. */
    private static String algorithm(String tag) {
        return tag.toLowerCase(Locale.ROOT).replace("sha2-", "sha").replace('/', '-');
    }

    private static String unescape(String name) {
        return ESCAPE.matcher(name).replaceAll(escape -> switch (escape.group(1)) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "\\" -> Matcher.quoteReplacement("\\");
            default -> throw new MalformedException("the name has an escape other than \\n, \\r and \\\\");
        });
    }
}
