package dev.sporf.internal.servlet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the parameters of a field such as {@code form-data; name="file"; filename="a;b.txt"}. */
final class FieldParameters {
    private FieldParameters() {}

    /** Names are in lower case, and the first of a name counts. */
    static Map<String, String> parse(String field) {
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : split(field)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (nameAndValue.length == 2) {
                parameters.putIfAbsent(
                        nameAndValue[0].strip().toLowerCase(Locale.ROOT), unquote(nameAndValue[1].strip()));
            }
        }
        return parameters;
    }

    private static List<String> split(String field) {
        List<String> pieces = new ArrayList<>();
        boolean quoted = false;
        boolean escaped = false;
        int start = 0;
        for (int i = 0; i < field.length(); i++) {
            char c = field.charAt(i);
            if (c == '"' && !escaped) {
                quoted = !quoted;
            } else if (c == ';' && !quoted) {
                pieces.add(field.substring(start, i));
                start = i + 1;
            }
            escaped = quoted && !escaped && c == '\\';
        }
        pieces.add(field.substring(start));
        return pieces;
    }

    private static String unquote(String value) {
        if (value.length() < 2 || !value.startsWith("\"") || !value.endsWith("\"")) {
            return value;
        }
        return value.substring(1, value.length() - 1).replaceAll("\\\\([\\\\\"])", "$1");
    }
}
