package dev.sporf.internal.settings;

import dev.sporf.internal.protocol.wire.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@link Settings}.
 *
 * @param byDefault as a user would spell it, or null if there is no one value
 * @param inDaemon the same, for the daemon
 */
public record Setting<T>(
        String name,
        Kind<T> kind,
        @Nullable String byDefault,
        @Nullable String inDaemon,
        Owner owner) {

    /** Takes text, or a value of the kind's type. Blank text unsets, as a properties file cannot say null. */
    @SuppressWarnings("unchecked")
    public @Nullable T convert(Object value) {
        if (!(value instanceof String text)) {
            if (!kind.type().isInstance(value)) {
                throw new IllegalArgumentException(
                        name + " takes text or the type " + kind.type().getName());
            }
            return (T)
                    (value instanceof List<?> items
                            ? items.stream().map(Object::toString).toList()
                            : value);
        }
        // A blank path that has a default is the working directory.
        return text.isBlank() && (kind.type() != Path.class || byDefault == null) ? null : parse(text);
    }

    T parse(String text) {
        try {
            return kind.parser().apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + " is " + Text.printable(text) + ": " + e.getMessage(), e);
        }
    }

    /** The default of a setting that has one. */
    public T fallback() {
        return parse(Objects.requireNonNull(byDefault, name));
    }

    /** Throws an {@link IllegalArgumentException} that names the setting, if the value cannot work. */
    public void check(T value) {
        kind.rule().accept(name, value);
    }
}
