package dev.sporf.internal.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values that were given, over the defaults. Immutable. */
public final class Values {
    public static final Values DEFAULTS = new Values(Map.of());
    public static final Values IN_DAEMON = daemonsDefaults();

    private final Map<Setting<?>, Object> given;

    private Values(Map<Setting<?>, Object> given) {
        this.given = given;
    }

    private static Values daemonsDefaults() {
        Values values = DEFAULTS;
        for (Setting<?> setting : Settings.all()) {
            values = values.reading(setting, setting.inDaemon());
        }
        return values;
    }

    /** Null stands for the default. */
    public <T> Values with(Setting<T> setting, @Nullable T value) {
        Map<Setting<?>, Object> more = new HashMap<>(given);
        more.compute(setting, (same, old) -> value);
        return new Values(more);
    }

    /** The same for a property or an option, whose value is yet to be {@linkplain Setting#convert converted}. */
    public <T> Values reading(Setting<T> setting, @Nullable Object value) {
        return with(setting, value == null ? null : setting.convert(value));
    }

    /** These values, but for one setting, which is as in the others. */
    public <T> Values taking(Setting<T> setting, Values others) {
        return with(setting, others.find(setting));
    }

    /** The value of a setting that has a default. */
    public <T> T get(Setting<T> setting) {
        return Objects.requireNonNull(find(setting), setting.name());
    }

    @SuppressWarnings("unchecked")
    public <T> @Nullable T find(Setting<T> setting) {
        T value = (T) given.get(setting);
        return value == null && setting.byDefault() != null ? setting.fallback() : value;
    }

    public boolean isDefault(Setting<?> setting) {
        return Objects.equals(find(setting), DEFAULTS.find(setting));
    }

    /** Refuses the first value, in the table's order, that breaks its own setting's rule. */
    public void check() {
        Settings.all().stream().filter(given::containsKey).forEach(this::check);
    }

    private <T> void check(Setting<T> setting) {
        setting.check(get(setting));
    }
}
