package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a password that a settings file spells out. */
final class Passwords {
    /** Matched against a key in lower case without dashes and underscores, which is how Spring compares keys. */
    private static final Pattern PASSWORD_KEY = Pattern.compile(
            "(?:(?<!forgot|reset|change)passwords?|passwd|passphrase|pwd|(?<![^.]|by)pass|storepass|keypass|secret(?:key)?"
                    + "|security\\.credentials)(?:\\[\\d*+]|])?$");

    /** In a URL's user information or parameters, or in a connection string. */
    private static final Pattern WITHIN_VALUE =
            Pattern.compile("://[^\\s/:@]{0,256}+:([^\\s/@]{1,256}+)@|(?i:password|pwd)=[\"']?+([^\\s&;,\"']{1,256}+)");

    /** An innermost placeholder, with its default. {@code ${sm://name}} has none. */
    private static final Pattern PLACEHOLDER = Pattern.compile("[$#]\\{([^{}:]*+)(?::(?://[^{}]*+|([^{}]*+)))?}");

    /** A switch, a value that is encrypted or hashed with a salt, a file's address, or a build's token. */
    private static final Pattern NO_PASSWORD = Pattern.compile(
            "(?i)true|false|\\{(?:cipher|bcrypt|scrypt|argon2|pbkdf2)[^}]*+}.*|ENC\\(.*\\)|\\$2[aby]\\$\\d\\d\\$.{53}"
                    + "|(?:classpath|file):.*|@[\\w.-]++@|\\{\\{.*}}");

    private static final Pattern BROKEN_ESCAPE = Pattern.compile("\\\\(?=u(?!\\p{XDigit}{4}))");
    private static final int MAX_NESTING = 8;
    private static final int MAX_VALUE_LENGTH = 4096;

    private final Map<String, String> values = new HashMap<>();

    private Passwords(List<Assignment> settings) {
        settings.forEach(setting -> values.put(setting.key(), setting.value()));
    }

    /** The key of the first one, fit to print. The name tells YAML from properties. */
    static Optional<String> find(String fileName, byte[] content) {
        String text = SavedText.salvage(content);
        List<Assignment> settings =
                fileName.toLowerCase(Locale.ROOT).endsWith(".properties") ? properties(text) : YamlSettings.of(text);
        return settings.stream()
                .filter(new Passwords(settings)::isLiteral)
                .findFirst()
                .map(setting -> Text.printable(setting.key()));
    }

    private boolean isLiteral(Assignment setting) {
        String key = setting.key().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
        if (key.startsWith("logging.level.")) {
            return false;
        }
        if (PASSWORD_KEY.matcher(key).find()) {
            return isPassword(setting.value());
        }
        return WITHIN_VALUE
                .matcher(resolve(setting.value()))
                .results()
                .anyMatch(found -> isPassword(found.group(found.group(1) == null ? 2 : 1)));
    }

    private boolean isPassword(String value) {
        String literal = resolve(value).replace("{noop}", "").strip();
        boolean onlyJoinsPlaceholders = value.contains("${") && literal.chars().noneMatch(Character::isLetterOrDigit);
        return !literal.isEmpty()
                && !onlyJoinsPlaceholders
                && !NO_PASSWORD.matcher(literal).matches();
    }

    /** What the file itself supplies of a value: its own text, its other settings, and placeholders' defaults. */
    private String resolve(String value) {
        String resolved = value;
        for (int depth = 0; depth < MAX_NESTING && resolved.length() <= MAX_VALUE_LENGTH; depth++) {
            Matcher placeholder = PLACEHOLDER.matcher(resolved);
            if (!placeholder.find()) {
                break;
            }
            boolean last = depth == MAX_NESTING - 1;
            resolved = placeholder.replaceAll(found -> {
                String own = values.getOrDefault(found.group(1), "");
                boolean usable = !last && !own.isEmpty() && !own.equals(value) && own.length() <= 256;
                boolean hasDefault = found.group(2) != null && found.group().startsWith("$");
                return Matcher.quoteReplacement(usable ? own : hasDefault ? found.group(2) : "");
            });
        }
        return resolved;
    }

    /** Every line counts, also one that a later line or document overrides. */
    private static List<Assignment> properties(String text) {
        List<Assignment> settings = new ArrayList<>();
        Properties collector = new Properties() {
            private static final long serialVersionUID = 1L;

            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                settings.add(new Assignment(key.toString(), value.toString()));
                return null;
            }
        };
        try {
            collector.load(new StringReader(BROKEN_ESCAPE.matcher(text).replaceAll("/")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return settings;
    }
}
