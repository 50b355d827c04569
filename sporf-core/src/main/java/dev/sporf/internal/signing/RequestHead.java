package dev.sporf.internal.signing;

import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** A request's method and fields, as they arrived. Names are matched in any case. */
public interface RequestHead {
    String method();

    Enumeration<String> names();

    Enumeration<String> lines(String name);

    default @Nullable String value(String name) {
        return FieldText.join(lines(name));
    }
}
