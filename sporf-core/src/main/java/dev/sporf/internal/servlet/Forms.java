package dev.sporf.internal.servlet;

import jakarta.servlet.http.Part;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a form's fields. */
final class Forms {
    static final int MAX_FIELDS = 10_000;

    private Forms() {}

    /** Reads {@code application/x-www-form-urlencoded}. */
    static Map<String, List<String>> parse(byte[] body, Charset charset) {
        String[] pairs = new String(body, charset).split("&", MAX_FIELDS + 1);
        if (pairs.length > MAX_FIELDS) {
            throw new BadRequestException(400, "The form has more than " + MAX_FIELDS + " fields.");
        }
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] nameAndValue = pair.split("=", 2);
            if (!nameAndValue[0].isEmpty()) {
                String value = nameAndValue.length == 2 ? decode(nameAndValue[1], charset) : "";
                add(fields, decode(nameAndValue[0], charset), value);
            }
        }
        return fields;
    }

    /** Reads the parts that are not files. */
    static Map<String, List<String>> fieldsOf(List<Part> parts, Charset charset, long maxSize) throws IOException {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        long size = 0;
        for (Part part : parts) {
            if (part.getSubmittedFileName() == null) {
                size += part.getSize();
                if (size > maxSize) {
                    throw BadRequestException.tooLarge("The form", maxSize);
                }
                add(fields, part.getName(), new String(part.getInputStream().readAllBytes(), charset));
            }
        }
        return fields;
    }

    private static void add(Map<String, List<String>> fields, String name, String value) {
        fields.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }

    private static String decode(String text, Charset charset) {
        try {
            return URLDecoder.decode(text, charset);
        } catch (IllegalArgumentException e) {
            throw new BadRequestException(400, "The form has a broken percent-escape.");
        }
    }
}
