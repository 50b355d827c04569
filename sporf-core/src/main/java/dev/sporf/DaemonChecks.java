package dev.sporf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the settings that an application was given, but that only the daemon can act on. */
final class DaemonChecks {
    private static final int MAX_SOCKET_PATH_BYTES = 106;
    private static final SporfSettings DEFAULTS = SporfSettings.builder().build();

    private record Setting(String name, Function<SporfSettings, @Nullable Object> value) {
        boolean isSetIn(SporfSettings settings) {
            return !Objects.equals(value.apply(settings), value.apply(DEFAULTS));
        }
    }

    /** Whoever sets one of these relies on it for what a verdict means. */
    private static final List<Setting> REFUSED = List.of(
            new Setting("sporf.tpm.device", settings -> settings.root().tpmDevice()),
            new Setting("sporf.time.url", settings -> settings.root().timeUrls()),
            new Setting("sporf.ima.log", settings -> settings.root().imaLog()),
            new Setting("sporf.keys.precompute", settings -> settings.keys().precompute()));

    private static final List<Setting> UNUSED = List.of(
            new Setting("sporf.state-dir", settings -> settings.root().stateDir()),
            new Setting("sporf.keys.workers", settings -> settings.keys().workers()),
            new Setting("sporf.keys.pool-size", settings -> settings.keys().poolSize()),
            new Setting("sporf.keys.max-wait", settings -> settings.keys().maxWait()),
            new Setting("sporf.keys.max-lease", settings -> settings.keys().maxLease()),
            new Setting(
                    "sporf.keys.lifetime",
                    settings -> settings.epochs().timing().keyLifetime()),
            new Setting(
                    "sporf.epoch.min-interval",
                    settings -> settings.epochs().timing().minInterval()),
            new Setting(
                    "sporf.epoch.refresh",
                    settings -> settings.epochs().timing().refresh()),
            new Setting(
                    "sporf.epoch.retention",
                    settings -> settings.epochs().timing().retention()),
            new Setting(
                    "sporf.epoch.max-staleness", settings -> settings.epochs().maxStaleness()),
            new Setting("sporf.proofs.max-memory", settings -> settings.epochs().maxProofMemory()));

    private DaemonChecks() {}

    /** Checks an application's settings for {@link KeyIsolation#PROCESS}. */
    static void check(SporfSettings settings) {
        for (Setting setting : REFUSED) {
            if (setting.isSetIn(settings)) {
                throw belongsToDaemon(setting.name());
            }
        }
        socket(settings.daemon().socket());
        SettingChecks.duration("sporf.daemon.timeout", settings.daemon().timeout(), Duration.ofMillis(100));
    }

    static void socket(Path socket) {
        int length = socket.toString().getBytes(UTF_8).length;
        SettingChecks.range("The length of sporf.daemon.socket", length, 1, MAX_SOCKET_PATH_BYTES);
    }

    static IllegalArgumentException belongsToDaemon(String name) {
        return new IllegalArgumentException(
                "With sporf.keys.isolation=process, " + name + " is the daemon's to set. Move it to its command line");
    }

    static List<String> unused(SporfSettings settings) {
        return UNUSED.stream()
                .filter(setting -> setting.isSetIn(settings))
                .map(Setting::name)
                .toList();
    }
}
