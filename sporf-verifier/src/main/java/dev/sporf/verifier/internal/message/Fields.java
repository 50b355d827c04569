package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A message's header fields by their lower-case names, each with its lines joined as RFC 9421 joins them. */
public record Fields(Map<String, String> byName) {
    public Fields {
        byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
    }

    /** Takes fields as HTTP clients give them. HttpURLConnection lists the status line under a null name. */
    public static Fields of(Map<String, ? extends List<String>> lines) {
        Map<String, String> fields = new LinkedHashMap<>();
        lines.forEach((name, values) -> {
            if (name != null) {
                values.forEach(value ->
                        fields.merge(name.toLowerCase(Locale.ROOT), trim(value), (one, next) -> one + ", " + next));
            }
        });
        return new Fields(fields);
    }

    /** Reads a receipt's {@code headers}. */
    public static Fields read(JsonValue json) {
        Map<String, String> fields = new LinkedHashMap<>();
        json.fields().forEach((name, value) -> {
            if (!name.equals(name.toLowerCase(Locale.ROOT))) {
                throw value.malformed("a header's name must be in lower case");
            }
            fields.put(name, trim(value.text()));
        });
        return new Fields(fields);
    }

    public Optional<String> find(String name) {
        return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
    }

    public boolean has(String name) {
        return find(name).isPresent();
    }

    /** The fields whose names pass a test. */
    public Fields only(Predicate<String> name) {
        Map<String, String> kept = new LinkedHashMap<>(byName);
        kept.keySet().removeIf(name.negate());
        return new Fields(kept);
    }

    /** The names alone, since values may be credentials. */
    @Override
    public String toString() {
        return byName.keySet().toString();
    }

    // Only spaces and tabs: String.strip would also hide a line break.
    private static String trim(String value) {
        int start = 0;
        int end = value.length();
        while (start < end && isBlank(value.charAt(start))) {
            start++;
        }
        while (start < end && isBlank(value.charAt(end - 1))) {
            end--;
        }
        return value.substring(start, end);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t';
    }
}
