package dev.sporf.spring.autoconfigure;

import dev.sporf.SporfSettings;
import dev.sporf.internal.settings.Kind;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import dev.sporf.store.SharedStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** The {@code sporf.*} properties: core's table of settings, bound with Spring's relaxed names and its conversions. */
final class SporfProperties {
    private static final Logger log = LoggerFactory.getLogger(SporfProperties.class);

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("sporf");
    private static final List<Setting<?>> KNOWN = Settings.all().stream()
            .filter(setting -> setting.owner().isProperty())
            .toList();

    private final Values values;

    SporfProperties(Environment environment) {
        Binder binder = Binder.get(environment);
        Values bound = Values.DEFAULTS;
        for (Setting<?> setting : KNOWN) {
            bound = bound.reading(
                    setting, bind(binder, setting.name(), setting.kind()).orElse(null));
        }
        values = bound;
        warnOfUnknown(environment);
    }

    <T> T get(Setting<T> setting) {
        return values.get(setting);
    }

    boolean has(Setting<?> setting) {
        return values.find(setting) != null;
    }

    /** The name of a property that has routes signed, if one is set. */
    Optional<String> signsRoutes() {
        return Stream.of(Settings.PATHS, Settings.VERIFIER_PATHS)
                .filter(paths -> !get(paths).isEmpty())
                .map(Setting::name)
                .findFirst()
                .or(() -> Optional.of(Settings.STATIC_ENABLED.name()).filter(name -> get(Settings.STATIC_ENABLED)));
    }

    /** Whether proofs are answered ahead of the application's filters. */
    boolean hasPublicProofs() {
        return get(Settings.ACCESS).equals("public");
    }

    SporfSettings toSettings(@Nullable SharedStore sharedStore) {
        SporfSettings.Builder settings = SporfSettings.builder().sharedStore(sharedStore);
        KNOWN.stream()
                .filter(setting -> setting.owner().isInBuilder())
                .forEach(setting -> settings.set(setting.name(), values.find(setting)));
        return settings.build();
    }

    private static BindResult<?> bind(Binder binder, String name, Kind<?> kind) {
        Class<?> type = kind.type();
        if (type == Long.class) {
            return binder.bind(name, DataSize.class).map(DataSize::toBytes);
        }
        if (type == List.class) {
            // A trailing comma binds as a blank.
            return binder.bind(name, Bindable.listOf(String.class))
                    .map(items -> items.stream()
                            .filter(StringUtils::hasText)
                            .map(String::strip)
                            .toList());
        }
        // Spring would take a path for the name of a resource, and a handle for too large, so these read their own
        // text.
        boolean isNumber = type == Integer.class && !kind.equals(Kind.TPM_HANDLE);
        boolean converts = type == Duration.class || isNumber || type == Boolean.class;
        return converts ? binder.bind(name, type) : binder.bind(name, String.class);
    }

    /**
     * A misspelt property could leave a server on the software root. It is no error, so that a configuration written for
     * a newer release still starts an older one.
     */
    private static void warnOfUnknown(Environment environment) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names
                    && new UnboundElementsSourceFilter().apply(source)) {
                names.stream()
                        .filter(name -> PREFIX.isAncestorOf(name)
                                && !ClientProperties.PREFIX.isAncestorOf(name)
                                && KNOWN.stream().noneMatch(known -> isOf(known, name)))
                        .map(source::getConfigurationProperty)
                        .forEach(unknown -> log.warn(
                                "Sporf has no property {}, and ignores it ({})",
                                unknown.getName(),
                                unknown.getOrigin()));
            }
        }
    }

    private static boolean isOf(Setting<?> setting, ConfigurationPropertyName name) {
        ConfigurationPropertyName own = ConfigurationPropertyName.of(setting.name());
        return own.equals(name)
                || (setting.kind().type() == List.class && own.isParentOf(name) && name.isLastElementIndexed());
    }
}
