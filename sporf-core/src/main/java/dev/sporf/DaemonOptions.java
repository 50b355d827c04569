package dev.sporf;

import dev.sporf.internal.daemon.client.DaemonAddress;
import dev.sporf.internal.protocol.wire.Text;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The daemon's command line. Its options are named and spelt as the application's properties are.
 *
 * @param clients the users that may connect, by name or by number
 * @param timeout how long a client may take to say hello, or to read
 */
record DaemonOptions(SporfSettings settings, Path socket, List<String> clients, Duration timeout) {
    private static final String SOCKET = "sporf.daemon.socket";
    private static final String CLIENTS = "sporf.daemon.clients";
    private static final String TIMEOUT = "sporf.daemon.timeout";

    private static final Pattern OPTION = Pattern.compile("--([^=]+)=(.*)", Pattern.DOTALL);
    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,9})([A-Za-z]*)");
    private static final Map<String, Long> MILLIS = Map.of("", 1L, "ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);
    private static final Map<String, Long> BYTES =
            Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);

    private static final Map<String, BiConsumer<SporfSettings.Builder, String>> SETTINGS = new TreeMap<>(Map.ofEntries(
            setting("sporf.tpm.device", text -> text, SporfSettings.Builder::tpmDevice),
            setting("sporf.tpm.web-template", DaemonOptions::integer, SporfSettings.Builder::webTemplate),
            setting("sporf.tpm.time-template", DaemonOptions::integer, SporfSettings.Builder::timeTemplate),
            setting("sporf.time.url", DaemonOptions::urls, SporfSettings.Builder::timeUrls),
            setting("sporf.ima.log", text -> text, SporfSettings.Builder::imaLog),
            setting("sporf.enrolment.enabled", DaemonOptions::flag, SporfSettings.Builder::enrolment),
            setting("sporf.state-dir", Path::of, SporfSettings.Builder::stateDir),
            setting("sporf.keys.scheme", text -> text, SporfSettings.Builder::scheme),
            setting("sporf.keys.isolation", DaemonOptions::isolation, SporfSettings.Builder::isolation),
            setting("sporf.keys.workers", DaemonOptions::integer, SporfSettings.Builder::workers),
            setting("sporf.keys.pool-size", DaemonOptions::integer, SporfSettings.Builder::poolSize),
            setting("sporf.keys.lifetime", DaemonOptions::duration, SporfSettings.Builder::keyLifetime),
            setting("sporf.keys.precompute", DaemonOptions::flag, SporfSettings.Builder::precompute),
            setting("sporf.keys.refill-below", DaemonOptions::integer, SporfSettings.Builder::refillBelow),
            setting("sporf.keys.max-wait", DaemonOptions::duration, SporfSettings.Builder::maxKeyWait),
            setting("sporf.keys.max-lease", DaemonOptions::integer, SporfSettings.Builder::maxLease),
            setting("sporf.epoch.min-interval", DaemonOptions::duration, SporfSettings.Builder::minInterval),
            setting("sporf.epoch.refresh", DaemonOptions::duration, SporfSettings.Builder::refresh),
            setting("sporf.epoch.max-staleness", DaemonOptions::duration, SporfSettings.Builder::maxStaleness),
            setting("sporf.epoch.retention", DaemonOptions::duration, SporfSettings.Builder::retention),
            setting("sporf.proofs.max-memory", DaemonOptions::size, SporfSettings.Builder::maxProofMemory),
            setting("sporf.proofs.max-waiting", DaemonOptions::integer, SporfSettings.Builder::maxWaiting),
            setting("sporf.proofs.linger", DaemonOptions::duration, SporfSettings.Builder::linger),
            setting("sporf.drain-timeout", DaemonOptions::duration, SporfSettings.Builder::drainTimeout)));

    /** Throws an {@link IllegalArgumentException} that names the first option that cannot work. */
    static DaemonOptions parse(List<String> arguments) {
        Map<String, String> given = byName(arguments);
        Path socket = take(given, SOCKET, Path::of).orElse(DaemonAddress.DEFAULT_SOCKET);
        DaemonChecks.socket(socket);
        Duration timeout = take(given, TIMEOUT, DaemonOptions::duration).orElse(Duration.ofSeconds(10));
        SettingChecks.duration(TIMEOUT, timeout, Duration.ofMillis(100));
        List<String> clients = take(given, CLIENTS, DaemonOptions::list).orElse(List.of());

        // A waiter's connection is on the application's heap, and the application bounds those.
        SporfSettings.Builder settings = SporfSettings.builder().maxWaiting(EpochSettings.MOST_WAITING_BY_DEFAULT);
        given.forEach((name, value) -> {
            BiConsumer<SporfSettings.Builder, String> setting = SETTINGS.get(name);
            if (setting == null) {
                throw new IllegalArgumentException("There is no option --" + Text.printable(name));
            }
            setting.accept(settings, value);
        });
        if (clients.isEmpty()) {
            throw new IllegalArgumentException("Name the application's user with --" + CLIENTS + "=USER");
        }
        return new DaemonOptions(settings.build(), socket, clients, timeout);
    }

    static String usage() {
        return """
                Usage: java -jar sporf-daemon.jar --sporf.daemon.clients=USER[,USER...] [--NAME=VALUE...]

                Owns the TPM, the keys and the epoch loop for an application with sporf.keys.isolation=process.

                  --sporf.daemon.clients  The users that may connect, by name or by number
                  --sporf.daemon.socket   Where to listen; /run/sporf/daemon.sock by default
                  --sporf.daemon.timeout  How long a client may take to say hello, or to read; 10s by default

                These mean what they mean in an application (docs/configuration.md):
                """ + SETTINGS.keySet().stream().map(name -> "\n  --" + name).collect(Collectors.joining());
    }

    /** An option that is given twice is refused, so that no reader of a unit is misled by the first. */
    private static Map<String, String> byName(List<String> arguments) {
        Map<String, String> given = new LinkedHashMap<>();
        for (String argument : arguments) {
            Matcher option = OPTION.matcher(argument);
            if (!option.matches() || option.group(2).isBlank()) {
                throw new IllegalArgumentException("Expected --NAME=VALUE, not " + Text.printable(argument));
            }
            if (given.put(option.group(1), option.group(2).strip()) != null) {
                throw new IllegalArgumentException("--" + Text.printable(option.group(1)) + " is given twice");
            }
        }
        return given;
    }

    private static <T> Optional<T> take(Map<String, String> given, String name, Function<String, T> parser) {
        return Optional.ofNullable(given.remove(name)).map(value -> read(name, value, parser));
    }

    private static <T> Map.Entry<String, BiConsumer<SporfSettings.Builder, String>> setting(
            String name, Function<String, T> parser, BiConsumer<SporfSettings.Builder, T> setter) {
        return Map.entry(name, (settings, value) -> setter.accept(settings, read(name, value, parser)));
    }

    private static <T> T read(String name, String value, Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + " is " + Text.printable(value) + ": " + e.getMessage(), e);
        }
    }

    private static Integer integer(String text) {
        try {
            return text.startsWith("0x") ? Integer.decode(text) : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a whole number", e);
        }
    }

    private static Boolean flag(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("expected true or false");
        }
        return Boolean.valueOf(text);
    }

    private static KeyIsolation isolation(String text) {
        return Stream.of(KeyIsolation.NONE, KeyIsolation.MEMORY)
                .filter(isolation -> isolation.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("in the daemon, expected memory or none"));
    }

    private static Duration duration(String text) {
        return Duration.ofMillis(amount(text, MILLIS, "expected a duration such as 50ms, 5s or 2m"));
    }

    private static Long size(String text) {
        return amount(text, BYTES, "expected a size such as 512KB or 256MB");
    }

    private static long amount(String text, Map<String, Long> units, String complaint) {
        Matcher amount = AMOUNT.matcher(text);
        Long unit = amount.matches() ? units.get(amount.group(2).toLowerCase(Locale.ROOT)) : null;
        if (unit == null) {
            throw new IllegalArgumentException(complaint);
        }
        return Long.parseLong(amount.group(1)) * unit;
    }

    private static List<URI> urls(String text) {
        return list(text).stream().map(URI::create).toList();
    }

    private static List<String> list(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
