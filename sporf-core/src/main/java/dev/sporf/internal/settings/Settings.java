package dev.sporf.internal.settings;

import static dev.sporf.internal.settings.Kind.FLAG;
import static dev.sporf.internal.settings.Kind.LIST;
import static dev.sporf.internal.settings.Kind.PATH;
import static dev.sporf.internal.settings.Kind.SERVERS;
import static dev.sporf.internal.settings.Kind.TEXT;
import static dev.sporf.internal.settings.Kind.TPM_HANDLE;
import static dev.sporf.internal.settings.Kind.URL;
import static dev.sporf.internal.settings.Kind.choice;
import static dev.sporf.internal.settings.Kind.duration;
import static dev.sporf.internal.settings.Kind.number;
import static dev.sporf.internal.settings.Kind.size;
import static dev.sporf.internal.settings.Owner.APPLICATION;
import static dev.sporf.internal.settings.Owner.BOTH;
import static dev.sporf.internal.settings.Owner.DAEMON;
import static dev.sporf.internal.settings.Owner.DAEMON_ALONE;
import static dev.sporf.internal.settings.Owner.DAEMON_STRICTLY;
import static dev.sporf.internal.settings.Owner.STARTER;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.puzzle.Challenge;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every setting's name, kind, default and owner. What each means is in {@code docs/configuration.md}, and tests hold that
 * page and the starter's metadata for IDEs to this table.
 */
public final class Settings {
    private static final List<Setting<?>> ALL = new ArrayList<>();

    /** Half of a resource is free, and strangers who pay must be left some of the rest. */
    private static final int MOST_RESERVED = 40;

    // What is signed
    public static final Setting<Boolean> ENABLED = row("sporf.enabled", FLAG, "true", STARTER);
    public static final Setting<List<String>> PATHS = row("sporf.paths", LIST, "", STARTER);
    public static final Setting<List<String>> VERIFIER_PATHS = row("sporf.verifier-paths", LIST, "", STARTER);
    public static final Setting<URI> PUBLIC_URL = row("sporf.public-url", URL, null, APPLICATION);
    public static final Setting<Long> MAX_BODY_SIZE = row("sporf.max-body-size", size(1, 1 << 30), "16MB", APPLICATION);
    public static final Setting<String> ON_FAILURE =
            row("sporf.on-failure", choice("reject", "unsigned"), "reject", APPLICATION);
    public static final Setting<Duration> HEARTBEAT = row("sporf.streams.heartbeat", duration(10), "10s", APPLICATION);
    public static final Setting<Duration> DRAIN_TIMEOUT = row("sporf.drain-timeout", duration(0), "20s", BOTH);
    public static final Setting<Path> POLICY_FILE = row("sporf.policy.file", PATH, null, APPLICATION);

    // The machine
    public static final Setting<String> TPM_DEVICE = row("sporf.tpm.device", TEXT, null, DAEMON_STRICTLY);
    public static final Setting<Integer> WEB_TEMPLATE =
            row("sporf.tpm.web-template", TPM_HANDLE, null, DAEMON_STRICTLY);
    public static final Setting<Integer> TIME_TEMPLATE =
            row("sporf.tpm.time-template", TPM_HANDLE, null, DAEMON_STRICTLY);
    public static final Setting<List<String>> TIME_URL = row("sporf.time.url", SERVERS, "", DAEMON_STRICTLY);
    public static final Setting<String> IMA_LOG = row("sporf.ima.log", TEXT, null, DAEMON_STRICTLY);
    public static final Setting<String> BOOT_LOG = row("sporf.boot.log", TEXT, null, DAEMON_STRICTLY);
    public static final Setting<Boolean> ENROLMENT = row("sporf.enrolment.enabled", FLAG, "false", DAEMON_STRICTLY);
    public static final Setting<Path> STATE_DIR = row("sporf.state-dir", PATH, ".sporf", DAEMON);

    // Keys
    public static final Setting<String> SCHEME = row("sporf.keys.scheme", TEXT, KeyLeaf.ECDSA_P256, BOTH);
    public static final Setting<String> ISOLATION =
            row("sporf.keys.isolation", choice("none", "memory", "process"), null, BOTH);
    public static final Setting<Integer> WORKERS = row("sporf.keys.workers", number(1, 256), "1", DAEMON);
    public static final Setting<Integer> POOL_SIZE = row("sporf.keys.pool-size", number(1, 1 << 24), "65536", DAEMON);
    public static final Setting<Duration> KEY_LIFETIME = row("sporf.keys.lifetime", duration(1000), "60s", DAEMON);
    public static final Setting<Boolean> PRECOMPUTE = row("sporf.keys.precompute", FLAG, "true", DAEMON_STRICTLY);
    public static final Setting<Integer> REFILL_BELOW = row("sporf.keys.refill-below", number(1, 100), "100", BOTH);
    public static final Setting<Duration> MAX_KEY_WAIT = row("sporf.keys.max-wait", duration(0), "2s", DAEMON);
    public static final Setting<Integer> MAX_LEASE =
            row("sporf.keys.max-lease", number(0, Lease.MAX_KEYS), "100", DAEMON);

    // Epochs and proofs
    public static final Setting<Duration> MIN_INTERVAL = row("sporf.epoch.min-interval", duration(0), "50ms", DAEMON);
    public static final Setting<Duration> REFRESH = row("sporf.epoch.refresh", duration(10), "5s", DAEMON);
    public static final Setting<Duration> MAX_STALENESS =
            row("sporf.epoch.max-staleness", duration(100), "20s", DAEMON);
    public static final Setting<Duration> RETENTION = row("sporf.epoch.retention", duration(100), "60s", DAEMON);
    public static final Setting<String> STORE = row("sporf.store", choice("memory", "redis"), "memory", STARTER);
    public static final Setting<String> ACCESS =
            row("sporf.proofs.access", choice("public", "application"), "public", STARTER);
    public static final Setting<Long> MAX_PROOF_MEMORY =
            row("sporf.proofs.max-memory", size(1024, Long.MAX_VALUE), "256MB", DAEMON);
    public static final Setting<Duration> LINGER = row("sporf.proofs.linger", duration(0), "2s", BOTH);
    public static final Setting<Integer> MAX_WAITING =
            row("sporf.proofs.max-waiting", number(1, Integer.MAX_VALUE), null, "4096", BOTH);

    // The daemon
    public static final Setting<Path> DAEMON_SOCKET = row("sporf.daemon.socket", PATH, "/run/sporf/daemon.sock", BOTH);
    public static final Setting<String> DAEMON_USER = row("sporf.daemon.user", TEXT, "sporf-daemon", APPLICATION);
    public static final Setting<List<String>> DAEMON_CLIENTS = row("sporf.daemon.clients", LIST, "", DAEMON_ALONE);
    public static final Setting<Duration> DAEMON_TIMEOUT =
            row("sporf.daemon.timeout", duration(100), "2s", "10s", BOTH);

    // Puzzles
    public static final Setting<String> PUZZLE_MODE =
            row("sporf.puzzles.mode", choice("auto", "always", "off"), "auto", APPLICATION);
    public static final Setting<String> PUZZLE_SECRET = row("sporf.puzzles.secret", TEXT, null, APPLICATION);
    public static final Setting<Path> KNOWN_CLIENTS = row("sporf.puzzles.known-clients", PATH, null, APPLICATION);
    public static final Setting<Integer> RESERVED =
            row("sporf.puzzles.reserved", number(0, MOST_RESERVED), "20", APPLICATION);
    public static final Setting<Integer> MIN_BITS =
            row("sporf.puzzles.min-bits", number(0, Challenge.MOST_SET_BITS), "16", APPLICATION);
    public static final Setting<Integer> MAX_BITS =
            row("sporf.puzzles.max-bits", number(0, Challenge.MOST_SET_BITS), "22", APPLICATION);
    public static final Setting<Duration> PUZZLE_LIFETIME =
            row("sporf.puzzles.lifetime", duration(1000), "30s", APPLICATION);
    public static final Setting<Integer> LOG_RATE =
            row("sporf.puzzles.log-rate", number(1, Integer.MAX_VALUE), "200000", APPLICATION);

    // Static files
    public static final Setting<Boolean> STATIC_ENABLED = row("sporf.static.enabled", FLAG, "false", STARTER);
    public static final Setting<List<String>> STATIC_EXCLUDES = row("sporf.static.excludes", LIST, "", STARTER);
    public static final Setting<Duration> SCAN_INTERVAL =
            row("sporf.static.scan-interval", duration(10), "2s", STARTER);
    public static final Setting<Long> MAX_FILE_SIZE =
            row("sporf.static.max-file-size", size(1, 1 << 30), "16MB", STARTER);
    public static final Setting<Long> STATIC_MEMORY =
            row("sporf.static.max-memory", size(1, Long.MAX_VALUE), "256MB", STARTER);

    private Settings() {}

    public static List<Setting<?>> all() {
        return List.copyOf(ALL);
    }

    public static Optional<Setting<?>> named(String name) {
        return ALL.stream().filter(setting -> setting.name().equals(name)).findAny();
    }

    private static <T> Setting<T> row(String name, Kind<T> kind, @Nullable String byDefault, Owner owner) {
        return row(name, kind, byDefault, byDefault, owner);
    }

    private static <T> Setting<T> row(
            String name, Kind<T> kind, @Nullable String byDefault, @Nullable String inDaemon, Owner owner) {
        Setting<T> setting = new Setting<>(name, kind, byDefault, inDaemon, owner);
        ALL.add(setting);
        return setting;
    }
}
