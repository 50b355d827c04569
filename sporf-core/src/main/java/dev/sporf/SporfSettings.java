package dev.sporf;

import dev.sporf.internal.daemon.client.DaemonAddress;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import dev.sporf.store.SharedStore;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Sporf} signs. Immutable. Errors name a setting by its Spring Boot property, and {@code
 * docs/configuration.md} lists the defaults.
 */
public final class SporfSettings {
    private final Values values;
    private final KeySettings keys;
    private final EpochSettings epochs;
    private final RootSettings root;
    private final WebSettings web;
    private final PuzzleSettings puzzles;
    private final Optional<SharedStore> sharedStore;

    private SporfSettings(Builder given) {
        values = given.values;
        sharedStore = Optional.ofNullable(given.sharedStore);
        SettingChecks.check(values, sharedStore);
        keys = KeySettings.of(values);
        epochs = EpochSettings.of(values);
        root = RootSettings.of(values, given.clock);
        web = WebSettings.of(values);
        puzzles = new PuzzleSettings(values);
    }

    /** {@return a builder that holds the defaults} */
    public static Builder builder() {
        return new Builder();
    }

    static SporfSettings of(Values values) {
        Builder builder = new Builder();
        builder.values = values;
        return builder.build();
    }

    Values values() {
        return values;
    }

    KeySettings keys() {
        return keys;
    }

    EpochSettings epochs() {
        return epochs;
    }

    RootSettings root() {
        return root;
    }

    WebSettings web() {
        return web;
    }

    DaemonAddress daemon() {
        return new DaemonAddress(
                values.get(Settings.DAEMON_SOCKET),
                values.get(Settings.DAEMON_USER),
                values.get(Settings.DAEMON_TIMEOUT));
    }

    PuzzleSettings puzzles() {
        return puzzles;
    }

    Optional<SharedStore> sharedStore() {
        return sharedStore;
    }

    /** Collects settings. {@link #build} checks them. */
    public static final class Builder {
        private Values values = Values.DEFAULTS;
        private @Nullable SharedStore sharedStore;
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /**
         * Any of the settings below by its property's name, such as {@code sporf.epoch.refresh}.
         *
         * @param value text such as {@code 5s}, a value such as a {@link Duration}, or null for the default
         * @throws IllegalArgumentException if there is no such setting, or the value is not of its kind
         */
        public Builder set(String property, @Nullable Object value) {
            Setting<?> setting = Settings.named(property)
                    .filter(named -> named.owner().isInBuilder())
                    .orElseThrow(() ->
                            new IllegalArgumentException("SporfSettings has no setting " + Text.printable(property)));
            values = values.reading(setting, value);
            return this;
        }

        private <T> Builder set(Setting<T> setting, @Nullable T value) {
            values = values.with(setting, value);
            return this;
        }

        /** The TPM: {@code /dev/tpmrm0}, {@code tcp://host:port} or {@code unix:path}. By default, the software root. */
        public Builder tpmDevice(@Nullable String tpmDevice) {
            return set(Settings.TPM_DEVICE, tpmDevice);
        }

        /** The NV index of a cloud's template for the attestation key, or a persistent key's handle. By default, Sporf's own template. */
        public Builder webTemplate(@Nullable Integer index) {
            return set(Settings.WEB_TEMPLATE, index);
        }

        /** As {@link #webTemplate}, for the key of the time authority in this process. By default, a persistent web key serves for it too. */
        public Builder timeTemplate(@Nullable Integer index) {
            return set(Settings.TIME_TEMPLATE, index);
        }

        /** A time server. By default, a time authority in this process with a second key under the same root. */
        public Builder timeUrl(@Nullable URI timeUrl) {
            return timeUrls(timeUrl == null ? List.of() : List.of(timeUrl));
        }

        /** Up to four time servers. The first that answers is used until it fails, and then another. */
        public Builder timeUrls(List<URI> timeUrls) {
            return set(Settings.TIME_URL, timeUrls.stream().map(URI::toString).toList());
        }

        /** The path of the binary IMA list, or {@code none}. By default the kernel's, when the TPM is a device file. */
        public Builder imaLog(@Nullable String imaLog) {
            return set(Settings.IMA_LOG, imaLog);
        }

        /** The path of the firmware's boot log, or {@code none}. By default the kernel's copy, when the TPM is a device file. */
        public Builder bootLog(@Nullable String bootLog) {
            return set(Settings.BOOT_LOG, bootLog);
        }

        /** Where the software root's keys are, or the secret behind a TPM's. */
        public Builder stateDir(Path stateDir) {
            return set(Settings.STATE_DIR, stateDir);
        }

        /** The signature scheme: {@code ecdsa-p256-sha256}, or one of the paper's, such as {@code ghr-dl2}. */
        public Builder scheme(String scheme) {
            return set(Settings.SCHEME, scheme);
        }

        /** Where keys are kept. By default, {@link KeyIsolation#MEMORY} wherever the native library runs. */
        public Builder isolation(@Nullable KeyIsolation isolation) {
            return set(
                    Settings.ISOLATION,
                    isolation == null ? null : isolation.name().toLowerCase(Locale.ROOT));
        }

        /** Under {@link KeyIsolation#PROCESS}, where the daemon listens. */
        public Builder daemonSocket(Path daemonSocket) {
            return set(Settings.DAEMON_SOCKET, daemonSocket);
        }

        /** The user that the daemon must run as, by name or by number. */
        public Builder daemonUser(String daemonUser) {
            return set(Settings.DAEMON_USER, daemonUser);
        }

        /** How long the daemon may be silent before signed requests are refused. */
        public Builder daemonTimeout(Duration daemonTimeout) {
            return set(Settings.DAEMON_TIMEOUT, daemonTimeout);
        }

        /** How many threads make one-time keys. */
        public Builder workers(int workers) {
            return set(Settings.WORKERS, workers);
        }

        /** How many one-time keys are kept ready. */
        public Builder poolSize(int poolSize) {
            return set(Settings.POOL_SIZE, poolSize);
        }

        /** Whether one-time keys are made ahead. Turn it off on hosts that clone running virtual machines. */
        public Builder precompute(boolean precompute) {
            return set(Settings.PRECOMPUTE, precompute);
        }

        /** How long a signing key is used. */
        public Builder keyLifetime(Duration keyLifetime) {
            return set(Settings.KEY_LIFETIME, keyLifetime);
        }

        /**
         * Under the paper's schemes, the percentage to which a full pool must fall before the workers begin again.
         * A lower one leaves every core to a burst of requests.
         */
        public Builder refillBelow(int percent) {
            return set(Settings.REFILL_BELOW, percent);
        }

        /** Under the paper's schemes, how long a request waits for a one-time key. */
        public Builder maxKeyWait(Duration maxKeyWait) {
            return set(Settings.MAX_KEY_WAIT, maxKeyWait);
        }

        /** Under the paper's schemes, the most keys in one lease. With 0 there are no leases. */
        public Builder maxLease(int maxLease) {
            return set(Settings.MAX_LEASE, maxLease);
        }

        /** The least time between quotes. */
        public Builder minInterval(Duration minInterval) {
            return set(Settings.MIN_INTERVAL, minInterval);
        }

        /** The time between quotes while no request has a nonce, and nobody waits for a seal. */
        public Builder refresh(Duration refresh) {
            return set(Settings.REFRESH, refresh);
        }

        /** The age of the newest epoch's time at which signed requests are refused. */
        public Builder maxStaleness(Duration maxStaleness) {
            return set(Settings.MAX_STALENESS, maxStaleness);
        }

        /** How long a response's seal is kept. */
        public Builder retention(Duration retention) {
            return set(Settings.RETENTION, retention);
        }

        /** The bytes that the tree may take, past which old responses are forgotten early. */
        public Builder maxProofMemory(long maxProofMemory) {
            return set(Settings.MAX_PROOF_MEMORY, maxProofMemory);
        }

        /** How many requests may wait for a proof. By default, it follows the heap. */
        public Builder maxWaiting(int maxWaiting) {
            return set(Settings.MAX_WAITING, maxWaiting);
        }

        /** Where the nodes behind one load balancer share their proofs. By default, each has only its own. */
        public Builder sharedStore(@Nullable SharedStore sharedStore) {
            this.sharedStore = sharedStore;
            return this;
        }

        /** How long a stopping server that has signed lately serves proofs after its last quote. */
        public Builder linger(Duration linger) {
            return set(Settings.LINGER, linger);
        }

        /** How long a stop waits for the signed requests under way. */
        public Builder drainTimeout(Duration drainTimeout) {
            return set(Settings.DRAIN_TIMEOUT, drainTimeout);
        }

        /** The time between a signed stream's heartbeats. */
        public Builder heartbeat(Duration heartbeat) {
            return set(Settings.HEARTBEAT, heartbeat);
        }

        /** The largest signed body, in bytes. */
        public Builder maxBodySize(long maxBodySize) {
            return set(Settings.MAX_BODY_SIZE, maxBodySize);
        }

        /** What happens when a response cannot be signed. */
        public Builder onFailure(OnFailure onFailure) {
            return set(Settings.ON_FAILURE, onFailure.name().toLowerCase(Locale.ROOT));
        }

        /** A signed policy to serve at {@code /sporf/v1/policy}. The file is read again when it changes. */
        public Builder policyFile(@Nullable Path file) {
            return set(Settings.POLICY_FILE, file);
        }

        /** What clients see: the host, and any prefix that a proxy strips. By default, the request's host. */
        public Builder publicUrl(@Nullable URI publicUrl) {
            return set(Settings.PUBLIC_URL, publicUrl);
        }

        /** Whether verifiers may have the TPM show that it holds the attestation keys. */
        public Builder enrolment(boolean enrolment) {
            return set(Settings.ENROLMENT, enrolment);
        }

        /** How floods are kept away from what is scarce. By default, with puzzles under pressure. */
        public Builder puzzles(PuzzleSettings puzzles) {
            values = puzzles.putInto(values);
            return this;
        }

        /** The clock of the time authority in this process; the system's by default. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException naming the first one that cannot work
         */
        public SporfSettings build() {
            return new SporfSettings(this);
        }
    }
}
