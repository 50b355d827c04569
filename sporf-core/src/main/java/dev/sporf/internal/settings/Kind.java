package dev.sporf.internal.settings;

import dev.sporf.internal.protocol.proof.Standbys;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a setting holds: how it is spelt, and which values can work.
 *
 * @param type a {@code Long} is a size in bytes, and a list holds text
 * @param rule takes the setting's name and a value, which it may refuse
 * @param choices the words to choose from, if that is what the setting holds
 */
public record Kind<T>(
        Class<? super T> type, Function<String, T> parser, BiConsumer<String, T> rule, List<String> choices) {
    static final Kind<String> TEXT = of(String.class, text -> text);
    static final Kind<Path> PATH = of(Path.class, Path::of);
    static final Kind<Boolean> FLAG = of(Boolean.class, Kind::parseFlag);
    static final Kind<Integer> NUMBER = of(Integer.class, Kind::parseNumber);

    /** An NV index or a persistent handle, which needs all 32 bits. */
    public static final Kind<Integer> TPM_HANDLE = of(Integer.class, Kind::parseHandle);

    static final Kind<List<String>> LIST = of(List.class, Kind::parseList);
    static final Kind<URI> URL = of(URI.class, URI::create).checked(Kind::checkUrl);
    static final Kind<List<String>> SERVERS = LIST.checked(Kind::checkServers);

    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,9})([A-Za-z]*)");
    private static final Map<String, Long> MILLIS =
            Map.of("", 1L, "ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES =
            Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);

    static Kind<Integer> number(int least, int most) {
        return NUMBER.checked((name, value) -> checkRange(name, value, least, most));
    }

    static Kind<Long> size(long least, long most) {
        return of(Long.class, text -> amount(text, BYTES, "expected a size such as 512KB or 256MB"))
                .checked((name, value) -> checkRange(name, value, least, most));
    }

    /** From so many milliseconds to a day. */
    static Kind<Duration> duration(int leastMillis) {
        Duration least = Duration.ofMillis(leastMillis);
        return of(Duration.class, Kind::parseDuration).checked((name, value) -> {
            if (value.compareTo(least) < 0 || value.compareTo(Duration.ofDays(1)) > 0) {
                throw refuse(name, show(value), "must be from " + show(least) + " to a day");
            }
        });
    }

    static Kind<String> choice(String... words) {
        List<String> choices = List.of(words);
        return new Kind<>(String.class, text -> parseChoice(text, choices), TEXT.rule, choices);
    }

    private static <T> Kind<T> of(Class<? super T> type, Function<String, T> parser) {
        return new Kind<>(type, parser, (name, value) -> {}, List.of());
    }

    private Kind<T> checked(BiConsumer<String, T> by) {
        return new Kind<>(type, parser, by, choices);
    }

    private static Integer parseNumber(String text) {
        try {
            return text.startsWith("0x") ? Integer.decode(text) : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a whole number", e);
        }
    }

    private static Integer parseHandle(String text) {
        String digits = text.replaceFirst("^(0[xX]|#)", "");
        try {
            return Integer.parseUnsignedInt(digits, digits.equals(text) ? 10 : 16);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a whole number, such as 0x01c10003 or 0x81000003", e);
        }
    }

    private static Boolean parseFlag(String text) {
        return Boolean.valueOf(parseChoice(text, List.of("true", "false")));
    }

    private static String parseChoice(String text, List<String> choices) {
        String word = text.toLowerCase(Locale.ROOT);
        // YAML reads a bare "off" as false.
        if (word.equals("false") && choices.contains("off")) {
            return "off";
        }
        if (!choices.contains(word)) {
            throw new IllegalArgumentException("expected " + String.join(" or ", choices));
        }
        return word;
    }

    private static Duration parseDuration(String text) {
        return Duration.ofMillis(amount(text, MILLIS, "expected a duration such as 50ms, 5s or 2m"));
    }

    private static long amount(String text, Map<String, Long> units, String complaint) {
        Matcher amount = AMOUNT.matcher(text);
        Long unit = amount.matches() ? units.get(amount.group(2).toLowerCase(Locale.ROOT)) : null;
        if (unit == null) {
            throw new IllegalArgumentException(complaint);
        }
        return Long.parseLong(amount.group(1)) * unit;
    }

    private static List<String> parseList(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public static void checkRange(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw refuse(name, value, value < least ? "must be at least " + least : "must be at most " + most);
        }
    }

    private static void checkServers(String name, List<String> servers) {
        Setting<URI> each = new Setting<>(name, URL, null, null, Owner.BOTH);
        List<URI> urls = servers.stream().map(each::parse).toList();
        urls.forEach(each::check);
        if (urls.size() > Standbys.MAX_SERVERS || Set.copyOf(urls).size() < urls.size()) {
            throw refuse(name, urls, "must name at most " + Standbys.MAX_SERVERS + " servers, each once");
        }
    }

    private static void checkUrl(String name, URI url) {
        boolean isHttp = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!isHttp || url.getHost() == null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw refuse(name, url, "must be an http or https URL with a host and no query");
        }
    }

    public static String show(Duration duration) {
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }

    public static IllegalArgumentException refuse(String name, Object value, String rule) {
        return new IllegalArgumentException(name + " is " + value + ", but " + rule);
    }
}
