package dev.sporf;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.settings.Kind;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The daemon's command line. Its options are named and spelt as the application's properties are.
 *
 * @param clients the users that may connect, by name or by number
 * @param timeout how long a client may take to say hello, or to read
 */
record DaemonOptions(SporfSettings settings, Path socket, List<String> clients, Duration timeout) {
    private static final Pattern OPTION = Pattern.compile("--([^=]+)=(.*)", Pattern.DOTALL);

    /** Throws an {@link IllegalArgumentException} that names the first option that cannot work. */
    static DaemonOptions parse(List<String> arguments) {
        Values values = Values.IN_DAEMON;
        Set<Setting<?>> given = new HashSet<>();
        for (String argument : arguments) {
            Matcher option = OPTION.matcher(argument);
            if (!option.matches() || option.group(2).isBlank()) {
                throw new IllegalArgumentException("Expected --NAME=VALUE, not " + Text.printable(argument));
            }
            Setting<?> setting = Settings.named(option.group(1))
                    .filter(named -> named.owner().isDaemonOption())
                    .orElseThrow(() ->
                            new IllegalArgumentException("There is no option --" + Text.printable(option.group(1))));
            // Else a reader of a unit could be misled by the first.
            if (!given.add(setting)) {
                throw new IllegalArgumentException("--" + setting.name() + " is given twice");
            }
            values = values.reading(setting, option.group(2));
        }
        if ("process".equals(values.find(Settings.ISOLATION))) {
            throw Kind.refuse(Settings.ISOLATION.name(), "process", "the daemon takes only memory or none");
        }
        SettingChecks.socket(values);
        List<String> clients = values.get(Settings.DAEMON_CLIENTS);
        if (clients.isEmpty()) {
            throw new IllegalArgumentException(
                    "Name the application's user with --" + Settings.DAEMON_CLIENTS.name() + "=USER");
        }
        return new DaemonOptions(
                SporfSettings.of(values),
                values.get(Settings.DAEMON_SOCKET),
                clients,
                values.get(Settings.DAEMON_TIMEOUT));
    }

    static String usage() {
        String options = Settings.all().stream()
                .filter(setting -> setting.owner().isDaemonOption())
                .map(setting -> "  --%-26s%s".formatted(setting.name(), Objects.toString(setting.inDaemon(), "")))
                .map(String::stripTrailing)
                .collect(Collectors.joining("\n"));
        return """
                Usage: java -jar sporf-daemon.jar --sporf.daemon.clients=USER[,USER...] [--NAME=VALUE...]
                       java -jar sporf-daemon.jar doctor [--help]    (checks this host)

                Owns the TPM, the keys and the epoch loop for an application with sporf.keys.isolation=process.
                The clients are the users that may connect, by name or by number.

                These are the options and their defaults. docs/configuration.md says what they mean.

                """ + options;
    }
}
