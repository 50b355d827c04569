package dev.sporf;

import dev.sporf.internal.daemon.client.DaemonAddress;
import dev.sporf.internal.epoch.Timing;
import dev.sporf.internal.machine.root.KeyTemplates;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.servlet.OpenStreams;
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
    private final KeySettings keys;
    private final EpochSettings epochs;
    private final RootSettings root;
    private final WebSettings web;
    private final PuzzleSettings puzzles;
    private final DaemonAddress daemon;
    private final Optional<SharedStore> sharedStore;

    private SporfSettings(Builder given) {
        keys = new KeySettings(
                given.scheme,
                Optional.ofNullable(given.isolation),
                given.workers,
                given.poolSize,
                given.precompute,
                given.refillBelow,
                given.maxKeyWait,
                given.maxLease);
        Timing timing = new Timing(given.minInterval, given.refresh, given.keyLifetime, given.retention);
        epochs = new EpochSettings(timing, given.maxStaleness, given.maxProofMemory, given.maxWaiting);
        KeyTemplates templates = new KeyTemplates(given.webTemplate, given.timeTemplate);
        root = new RootSettings(
                given.tpmDevice, templates, given.stateDir, given.imaLog, given.enrolment, given.timeUrls, given.clock);
        web = new WebSettings(
                given.maxBodySize, given.onFailure, given.publicUrl, given.heartbeat, given.drainTimeout, given.linger);
        daemon = new DaemonAddress(given.daemonSocket, given.daemonUser, given.daemonTimeout);
        puzzles = given.puzzles;
        sharedStore = Optional.ofNullable(given.sharedStore);
        sharedStore.ifPresent(store -> SettingChecks.sharing(store.name(), keys.scheme()));
    }

    /** {@return a builder that holds the defaults} */
    public static Builder builder() {
        return new Builder();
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
        return daemon;
    }

    PuzzleSettings puzzles() {
        return puzzles;
    }

    Optional<SharedStore> sharedStore() {
        return sharedStore;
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
        private Path daemonSocket = DaemonAddress.DEFAULT_SOCKET;
        private String daemonUser = "sporf-daemon";
        private Duration daemonTimeout = Duration.ofSeconds(2);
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
        private int maxWaiting =
                EpochSettings.defaultMaxWaiting(Runtime.getRuntime().maxMemory());
        private @Nullable SharedStore sharedStore;
        private Duration linger = Duration.ofSeconds(2);
        private Duration drainTimeout = Duration.ofSeconds(20);
        private Duration heartbeat = OpenStreams.DEFAULT_HEARTBEAT;
        private long maxBodySize = 16L << 20;
        private OnFailure onFailure = OnFailure.REJECT;
        private @Nullable URI publicUrl;
        private boolean enrolment;
        private PuzzleSettings puzzles = PuzzleSettings.builder().build();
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

        /** Where the software root's keys are, or the secret behind a TPM's; {@code .sporf} by default. */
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

        /** Under {@link KeyIsolation#PROCESS}, where the daemon listens; {@code /run/sporf/daemon.sock} by default. */
        public Builder daemonSocket(Path daemonSocket) {
            this.daemonSocket = daemonSocket;
            return this;
        }

        /** The user that the daemon must run as, by name or by number; {@code sporf-daemon} by default. */
        public Builder daemonUser(String daemonUser) {
            this.daemonUser = daemonUser;
            return this;
        }

        /** How long the daemon may be silent before signed requests are refused; 2 seconds by default. */
        public Builder daemonTimeout(Duration daemonTimeout) {
            this.daemonTimeout = daemonTimeout;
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

        /** How many requests may wait for a proof; by default two for each MB of heap, up to 4,096. */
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

        /** How floods are kept away from what is scarce. By default, with puzzles under pressure. */
        public Builder puzzles(PuzzleSettings puzzles) {
            this.puzzles = puzzles;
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
            if (isolation == KeyIsolation.PROCESS && (enrolment || webTemplate != null || timeTemplate != null)) {
                throw DaemonChecks.belongsToDaemon(enrolment ? "sporf.enrolment.enabled" : "a template in sporf.tpm");
            }
            SporfSettings settings = new SporfSettings(this);
            if (settings.keys().areInDaemon()) {
                DaemonChecks.check(settings);
            }
            return settings;
        }
    }
}
