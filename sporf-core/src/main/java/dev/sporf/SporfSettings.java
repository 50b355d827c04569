package dev.sporf;

import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.proof.KeyLeaf;
import dev.sporf.internal.proof.Lease;
import dev.sporf.internal.root.KeyTemplates;
import dev.sporf.internal.scheme.LongTermKey;
import dev.sporf.internal.scheme.SchemeName;
import dev.sporf.internal.servlet.OpenStreams;
import dev.sporf.internal.stock.StockSettings;
import dev.sporf.internal.time.TimeServers;
import dev.sporf.store.SharedStore;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link Sporf} signs. Immutable. Errors name a setting by its Spring Boot property. */
public final class SporfSettings {
    private final PoolSettings pool;
    private final Optional<StockSettings> stock;
    private final Timing timing;
    private final @Nullable String tpmDevice;
    private final KeyTemplates keyTemplates;
    private final List<URI> timeUrls;
    private final @Nullable String imaLog;
    private final Path stateDir;
    private final String scheme;
    private final @Nullable KeyIsolation isolation;
    private final Duration maxStaleness;
    private final long maxProofMemory;
    private final int maxWaiting;
    private final @Nullable SharedStore sharedStore;
    private final Duration linger;
    private final Duration drainTimeout;
    private final Duration heartbeat;
    private final long maxBodySize;
    private final OnFailure onFailure;
    private final @Nullable URI publicUrl;
    private final boolean enrolment;
    private final Clock clock;

    private SporfSettings(Builder builder) {
        pool = new PoolSettings(builder.workers, builder.poolSize, builder.precompute);
        stock = SchemeName.parse(builder.scheme)
                .map(name -> new StockSettings(
                        name,
                        builder.workers,
                        builder.poolSize,
                        builder.refillBelow,
                        builder.maxKeyWait,
                        builder.maxLease,
                        LongTermKey::generate));
        timing = new Timing(builder.minInterval, builder.refresh, builder.keyLifetime, builder.retention);
        tpmDevice = builder.tpmDevice;
        keyTemplates = new KeyTemplates(builder.webTemplate, builder.timeTemplate);
        timeUrls = builder.timeUrls;
        imaLog = builder.imaLog;
        stateDir = builder.stateDir;
        scheme = builder.scheme;
        isolation = builder.isolation;
        maxStaleness = builder.maxStaleness;
        maxProofMemory = builder.maxProofMemory;
        maxWaiting = builder.maxWaiting;
        sharedStore = builder.sharedStore;
        linger = builder.linger;
        drainTimeout = builder.drainTimeout;
        heartbeat = builder.heartbeat;
        maxBodySize = builder.maxBodySize;
        onFailure = builder.onFailure;
        publicUrl = builder.publicUrl;
        enrolment = builder.enrolment;
        clock = builder.clock;
    }

    /** {@return a builder that holds the defaults} */
    public static Builder builder() {
        return new Builder();
    }

    PoolSettings pool() {
        return pool;
    }

    /** Present under one of the paper's schemes. */
    Optional<StockSettings> stock() {
        return stock;
    }

    Timing timing() {
        return timing;
    }

    @Nullable
    String tpmDevice() {
        return tpmDevice;
    }

    KeyTemplates keyTemplates() {
        return keyTemplates;
    }

    List<URI> timeUrls() {
        return timeUrls;
    }

    @Nullable
    String imaLog() {
        return imaLog;
    }

    Path stateDir() {
        return stateDir;
    }

    String scheme() {
        return scheme;
    }

    /** Empty means {@link KeyIsolation#MEMORY} where the native engine runs, and none elsewhere. */
    Optional<KeyIsolation> isolation() {
        return Optional.ofNullable(isolation);
    }

    Duration maxStaleness() {
        return maxStaleness;
    }

    long maxProofMemory() {
        return maxProofMemory;
    }

    int maxWaiting() {
        return maxWaiting;
    }

    Optional<SharedStore> sharedStore() {
        return Optional.ofNullable(sharedStore);
    }

    Duration linger() {
        return linger;
    }

    Duration drainTimeout() {
        return drainTimeout;
    }

    Duration heartbeat() {
        return heartbeat;
    }

    long maxBodySize() {
        return maxBodySize;
    }

    OnFailure onFailure() {
        return onFailure;
    }

    @Nullable
    URI publicUrl() {
        return publicUrl;
    }

    boolean enrolment() {
        return enrolment;
    }

    Clock clock() {
        return clock;
    }

    /** Collects settings. {@link #build} checks them. */
    public static final class Builder {
        private @Nullable String tpmDevice;
        private @Nullable Integer webTemplate;
        private @Nullable Integer timeTemplate;
        private List<URI> timeUrls = List.of();
        private @Nullable String imaLog;
        private Path stateDir = Path.of(".sporf");
        private String scheme = KeyLeaf.ECDSA_P256;
        private @Nullable KeyIsolation isolation;
        private int workers = 1;
        private int poolSize = 65_536;
        private boolean precompute = true;
        private Duration keyLifetime = Duration.ofSeconds(60);
        private Duration maxKeyWait = Duration.ofSeconds(2);
        private int maxLease = 100;
        private int refillBelow = 100;
        private Duration minInterval = Duration.ofMillis(50);
        private Duration refresh = Duration.ofSeconds(5);
        private Duration maxStaleness = Duration.ofSeconds(20);
        private Duration retention = Duration.ofSeconds(60);
        private long maxProofMemory = 256L << 20;
        private int maxWaiting = 4096;
        private @Nullable SharedStore sharedStore;
        private Duration linger = Duration.ofSeconds(2);
        private Duration drainTimeout = Duration.ofSeconds(20);
        private Duration heartbeat = OpenStreams.DEFAULT_HEARTBEAT;
        private long maxBodySize = 16L << 20;
        private OnFailure onFailure = OnFailure.REJECT;
        private @Nullable URI publicUrl;
        private boolean enrolment;
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /** The TPM: {@code /dev/tpmrm0}, {@code tcp://host:port} or {@code unix:path}. By default, the software root. */
        public Builder tpmDevice(@Nullable String tpmDevice) {
            this.tpmDevice = tpmDevice;
            return this;
        }

        /** The NV index of a cloud's template for the attestation key. By default, Sporf's own template. */
        public Builder webTemplate(@Nullable Integer index) {
            this.webTemplate = index;
            return this;
        }

        /** As {@link #webTemplate}, for the key of the time authority in this process. */
        public Builder timeTemplate(@Nullable Integer index) {
            this.timeTemplate = index;
            return this;
        }

        /** A time server. By default, a time authority in this process with a second key under the same root. */
        public Builder timeUrl(@Nullable URI timeUrl) {
            return timeUrls(timeUrl == null ? List.of() : List.of(timeUrl));
        }

        /** Up to four time servers. The first that answers is used until it fails, and then another. */
        public Builder timeUrls(List<URI> timeUrls) {
            this.timeUrls = List.copyOf(timeUrls);
            return this;
        }

        /** The path of the binary IMA list, or {@code none}. By default the kernel's, when the TPM is a device file. */
        public Builder imaLog(@Nullable String imaLog) {
            this.imaLog = imaLog;
            return this;
        }

        /** Where the software root keeps its keys; {@code .sporf} by default. */
        public Builder stateDir(Path stateDir) {
            this.stateDir = stateDir;
            return this;
        }

        /** The signature scheme: {@code ecdsa-p256-sha256} by default, or one of the paper's, such as {@code ghr-dl2}. */
        public Builder scheme(String scheme) {
            this.scheme = scheme;
            return this;
        }

        /** Where keys are kept. By default, {@link KeyIsolation#MEMORY} wherever the native library runs. */
        public Builder isolation(@Nullable KeyIsolation isolation) {
            this.isolation = isolation;
            return this;
        }

        /** How many threads make one-time keys; 1 by default. */
        public Builder workers(int workers) {
            this.workers = workers;
            return this;
        }

        /** How many one-time keys are kept ready; 65,536 by default. */
        public Builder poolSize(int poolSize) {
            this.poolSize = poolSize;
            return this;
        }

        /** Whether one-time keys are made ahead. Turn it off on hosts that clone running virtual machines. */
        public Builder precompute(boolean precompute) {
            this.precompute = precompute;
            return this;
        }

        /** How long a signing key is used; 60 seconds by default. */
        public Builder keyLifetime(Duration keyLifetime) {
            this.keyLifetime = keyLifetime;
            return this;
        }

        /**
         * Under the paper's schemes, the percentage to which a full pool must fall before the workers begin again; 100
         * by default. A lower one leaves every core to a burst of requests.
         */
        public Builder refillBelow(int percent) {
            this.refillBelow = percent;
            return this;
        }

        /** Under the paper's schemes, how long a request waits for a one-time key; 2 seconds by default. */
        public Builder maxKeyWait(Duration maxKeyWait) {
            this.maxKeyWait = maxKeyWait;
            return this;
        }

        /** Under the paper's schemes, the most keys in one lease; 100 by default. With 0 there are no leases. */
        public Builder maxLease(int maxLease) {
            this.maxLease = maxLease;
            return this;
        }

        /** The least time between quotes; 50 milliseconds by default. */
        public Builder minInterval(Duration minInterval) {
            this.minInterval = minInterval;
            return this;
        }

        /** The time between quotes when no response waits for a seal; 5 seconds by default. */
        public Builder refresh(Duration refresh) {
            this.refresh = refresh;
            return this;
        }

        /** The age of the newest epoch's time at which signed requests are refused; 20 seconds by default. */
        public Builder maxStaleness(Duration maxStaleness) {
            this.maxStaleness = maxStaleness;
            return this;
        }

        /** How long a response's seal is kept; 60 seconds by default. */
        public Builder retention(Duration retention) {
            this.retention = retention;
            return this;
        }

        /** The bytes that the tree may take, past which old responses are forgotten early; 256 MB by default. */
        public Builder maxProofMemory(long maxProofMemory) {
            this.maxProofMemory = maxProofMemory;
            return this;
        }

        /** How many requests may wait for a seal; 4,096 by default. */
        public Builder maxWaiting(int maxWaiting) {
            this.maxWaiting = maxWaiting;
            return this;
        }

        /** Where the nodes behind one load balancer share their proofs. By default, each has only its own. */
        public Builder sharedStore(@Nullable SharedStore sharedStore) {
            this.sharedStore = sharedStore;
            return this;
        }

        /** How long a stopping server that has signed lately serves proofs after its last quote; 2 seconds by default. */
        public Builder linger(Duration linger) {
            this.linger = linger;
            return this;
        }

        /** How long a stop waits for the signed requests under way; 20 seconds by default. */
        public Builder drainTimeout(Duration drainTimeout) {
            this.drainTimeout = drainTimeout;
            return this;
        }

        /** The time between a signed stream's heartbeats; 10 seconds by default. */
        public Builder heartbeat(Duration heartbeat) {
            this.heartbeat = heartbeat;
            return this;
        }

        /** The largest signed body, in bytes; 16 MB by default. */
        public Builder maxBodySize(long maxBodySize) {
            this.maxBodySize = maxBodySize;
            return this;
        }

        /** What happens when a response cannot be signed; {@link OnFailure#REJECT} by default. */
        public Builder onFailure(OnFailure onFailure) {
            this.onFailure = onFailure;
            return this;
        }

        /** What clients see: the host, and any prefix that a proxy strips. By default, the request's host. */
        public Builder publicUrl(@Nullable URI publicUrl) {
            this.publicUrl = publicUrl;
            return this;
        }

        /** Whether verifiers may have the TPM show that it holds the attestation keys; off by default. */
        public Builder enrolment(boolean enrolment) {
            this.enrolment = enrolment;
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
            SettingChecks.scheme(scheme, precompute);
            SettingChecks.range("sporf.keys.refill-below", refillBelow, 1, 100);
            SettingChecks.range("sporf.keys.max-lease", maxLease, 0, Lease.MAX_KEYS);
            SettingChecks.duration("sporf.keys.max-wait", maxKeyWait, Duration.ZERO);
            SettingChecks.range("sporf.keys.workers", workers, 1, 256);
            SettingChecks.range("sporf.keys.pool-size", poolSize, 1, 1 << 24);
            SettingChecks.range("sporf.proofs.max-memory", maxProofMemory, 1024, Long.MAX_VALUE);
            SettingChecks.range("sporf.proofs.max-waiting", maxWaiting, 1, Integer.MAX_VALUE);
            SettingChecks.range("sporf.max-body-size", maxBodySize, 1, 1 << 30);
            SettingChecks.duration("sporf.keys.lifetime", keyLifetime, Duration.ofSeconds(1));
            SettingChecks.duration("sporf.epoch.min-interval", minInterval, Duration.ZERO);
            SettingChecks.duration("sporf.epoch.refresh", refresh, Duration.ofMillis(10));
            SettingChecks.duration("sporf.epoch.max-staleness", maxStaleness, Duration.ofMillis(100));
            SettingChecks.duration("sporf.epoch.retention", retention, Duration.ofMillis(100));
            SettingChecks.duration("sporf.proofs.linger", linger, Duration.ZERO);
            SettingChecks.duration("sporf.drain-timeout", drainTimeout, Duration.ZERO);
            SettingChecks.duration("sporf.streams.heartbeat", heartbeat, Duration.ofMillis(10));
            SettingChecks.shorter("sporf.epoch.refresh", refresh, "sporf.epoch.max-staleness", maxStaleness);
            SettingChecks.shorter("sporf.epoch.min-interval", minInterval, "sporf.epoch.max-staleness", maxStaleness);
            SettingChecks.shorter("sporf.epoch.min-interval", minInterval, "sporf.keys.lifetime", keyLifetime);
            SettingChecks.urls("sporf.time.url", timeUrls, TimeServers.MAX_SERVERS);
            SettingChecks.url("sporf.public-url", publicUrl);
            if (enrolment && tpmDevice == null) {
                throw new IllegalArgumentException(
                        "sporf.enrolment.enabled needs a TPM: set sporf.tpm.device, or switch enrolment off");
            }
            if ((webTemplate != null || timeTemplate != null) && tpmDevice == null) {
                throw new IllegalArgumentException(
                        "sporf.tpm.web-template and sporf.tpm.time-template need a TPM: set sporf.tpm.device");
            }
            if (sharedStore != null && !scheme.equals(KeyLeaf.ECDSA_P256)) {
                throw new IllegalArgumentException("sporf.store is " + sharedStore.name() + ", but sporf.keys.scheme "
                        + scheme + " has a key proof for each response, which only the node that signed can give."
                        + " Use " + KeyLeaf.ECDSA_P256 + ", or sporf.store=memory with sticky routing");
            }
            return new SporfSettings(this);
        }
    }
}
