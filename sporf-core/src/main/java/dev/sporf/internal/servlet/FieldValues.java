package dev.sporf.internal.servlet;

import dev.sporf.internal.servlet.container.TomcatResponse;
import dev.sporf.internal.signing.FieldText;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and removes fields through the servlet API. */
public final class FieldValues {
    private FieldValues() {}

    /** All of a field's lines, trimmed and joined as RFC 9421 says; null when it has none. */
    public static @Nullable String of(HttpServletRequest request, String name) {
        return FieldText.join(request.getHeaders(name));
    }

    /** Removes the fields whose names, as they are spelt, pass a test, from a response that has no body yet. */
    static void remove(HttpServletResponse response, Predicate<String> isUnwanted) {
        List<String> unwanted = new ArrayList<>();
        for (String name : response.getHeaderNames()) {
            if (isUnwanted.test(name)) {
                unwanted.add(name);
            }
        }
        for (String name : unwanted) {
            response.setHeader(name, null);
            if (response.containsHeader(name)) {
                removeBefore61(response, name);
            }
        }
    }

    /** Only since Servlet 6.1 must a null value remove a field. */
    private static void removeBefore61(HttpServletResponse response, String name) {
        if (TomcatResponse.isBehind(response)) {
            TomcatResponse.removeField(response, name);
            return;
        }
        int status = response.getStatus();
        String type = response.getContentType();
        resetWithout(response, name::equalsIgnoreCase);
        response.setStatus(status);
        response.setContentType(type);
    }

    /** Resets a response, and keeps its fields but for those whose lower-case names pass a test. */
    static void resetWithout(HttpServletResponse response, Predicate<String> isUnwanted) {
        Map<String, List<String>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : response.getHeaderNames()) {
            if (!isUnwanted.test(name.toLowerCase(Locale.ROOT))) {
                kept.put(name, List.copyOf(response.getHeaders(name)));
            }
        }
        response.reset();
        kept.forEach((name, values) -> {
            response.setHeader(name, values.get(0)); // A reset leaves some fields in place.
            values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });
    }
}
