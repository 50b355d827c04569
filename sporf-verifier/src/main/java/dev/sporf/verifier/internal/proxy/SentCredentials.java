package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** All that a client sent which may say who it is: each cookie, and every field that is not known to say nothing. */
final class SentCredentials {
    /** These change with each request, or steer one, and would make the same client look like a new one. */
    private static final Pattern NAME_NO_ONE = Pattern.compile("[cx]srf|^(alt-used|idempotency-key|range)$|method");

    /** A field by its name, and a cookie by its name and an equals sign. */
    private final SortedMap<String, String> values = new TreeMap<>();

    private SentCredentials() {}

    static SentCredentials of(Map<String, List<String>> fields) {
        SentCredentials found = new SentCredentials();
        fields.forEach((spelt, lines) -> {
            String name = spelt.toLowerCase(Locale.ROOT);
            if (name.equals("cookie")) {
                for (String pair : String.join(";", lines).split(";", -1)) {
                    if (!pair.isBlank()) {
                        found.values.merge(nameOf(pair), pair.strip(), (one, other) -> one + ";" + other);
                    }
                }
            } else if (FieldKinds.mayBeCredential(name)
                    && !FieldKinds.isExempt(name)
                    && !NAME_NO_ONE.matcher(name).find()) {
                found.values.put(name, String.join(", ", lines));
            }
        });
        return found;
    }

    /** What the client will send once it has taken these lines of {@code Set-Cookie}. */
    SentCredentials with(List<String> setCookies) {
        SentCredentials next = new SentCredentials();
        next.values.putAll(values);
        for (String line : setCookies) {
            String pair = line.split(";", 2)[0];
            next.values.put(nameOf(pair), pair.strip());
        }
        return next;
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    boolean hasAuthorization() {
        return values.containsKey("authorization");
    }

    boolean includes(SentCredentials other) {
        return values.entrySet().containsAll(other.values.entrySet());
    }

    Hash digest() {
        return digest("");
    }

    Hash digest(String path) {
        Encoder input = new Encoder().str(path);
        values.forEach((name, value) -> input.str(name).str(value));
        return Sha256.of(input.toArray());
    }

    private static String nameOf(String pair) {
        return pair.split("=", 2)[0].strip() + "=";
    }
}
