package dev.sporf.spring.autoconfigure;

import dev.sporf.KeyIsolation;
import dev.sporf.OnFailure;
import dev.sporf.SporfSettings;
import dev.sporf.store.SharedStore;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * The {@code sporf.*} properties.
 *
 * @param enabled Whether to sign responses and serve proofs.
 * @param paths Path patterns that are signed without the annotation, including what Spring Security answers there.
 * @param verifierPaths Path patterns that are signed only for the local proxy and the browser extension, static files
 *     and error pages included.
 * @param stateDir Directory that holds the software root's keys, or the secret behind a TPM's. It must be kept.
 * @param maxBodySize Largest body that is signed. A larger one is answered with status 500.
 * @param onFailure What to do with a response that cannot be signed.
 * @param publicUrl What clients see of this server: its host, and any prefix that a proxy strips. By default, the
 *     request's host.
 * @param store Where proofs are kept. With redis, every node behind a load balancer answers for every other.
 * @param drainTimeout How long a stopping server waits for the signed requests under way. Unless it is set, a
 *     shutdown waits for spring.lifecycle.timeout-per-shutdown-phase.
 */
@ConfigurationProperties(SporfProperties.PREFIX)
record SporfProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue List<String> paths,
        @DefaultValue List<String> verifierPaths,
        @DefaultValue(".sporf") String stateDir,
        @DefaultValue("16MB") DataSize maxBodySize,
        @DefaultValue("reject") OnFailure onFailure,
        @Nullable URI publicUrl,
        @DefaultValue("memory") Store store,
        @DefaultValue("20s") Duration drainTimeout,
        @DefaultValue Tpm tpm,
        @DefaultValue Time time,
        @DefaultValue Ima ima,
        @DefaultValue Enrolment enrolment,
        @DefaultValue Keys keys,
        @DefaultValue Daemon daemon,
        @DefaultValue Epoch epoch,
        @DefaultValue Streams streams,
        @DefaultValue Proofs proofs,
        @NestedConfigurationProperty @DefaultValue PuzzleProperties puzzles,
        @Name("static") @DefaultValue Static staticFiles) {

    static final String PREFIX = "sporf";

    /**
     * What quotes.
     *
     * @param device The TPM: /dev/tpmrm0, tcp://host:port or unix:path. By default the software root, which proves
     *     nothing about hardware.
     * @param webTemplate NV index of a cloud's template for the attestation key. By default, Sporf's own template.
     * @param timeTemplate NV index of a cloud's template for the key of the time authority in this process.
     */
    record Tpm(
            @Nullable String device,
            @Nullable Integer webTemplate,
            @Nullable Integer timeTemplate) {}

    /**
     * Where time comes from.
     *
     * @param url URLs of up to four time servers, of which one is used at a time. By default, a time authority in this process.
     */
    record Time(@Nullable List<URI> url) {
        // A trailing comma binds as a null.
        List<URI> urls() {
            return url == null
                    ? List.of()
                    : url.stream().filter(Objects::nonNull).toList();
        }
    }

    /**
     * The kernel's measurements.
     *
     * @param log Path of the binary IMA list, or "none". By default the kernel's, when the TPM is a device file.
     */
    record Ima(@Nullable String log) {}

    /**
     * Certified enrolment.
     *
     * @param enabled Whether to offer the TPM's endorsement keys and activate credentials, so that a verifier can enrol
     *     this server with the root "tpm".
     */
    record Enrolment(@DefaultValue("false") boolean enabled) {}

    /**
     * Signing keys and one-time keys.
     *
     * @param scheme Signature scheme: ecdsa-p256-sha256, or one of the paper's, from ghr-ots to cs-rsa2.
     * @param isolation Where keys are kept: none, memory or process. By default, memory wherever the native library runs.
     * @param workers Number of threads that make one-time keys.
     * @param poolSize Number of one-time keys that are kept ready.
     * @param lifetime How long a signing key is used.
     * @param precompute Whether to make one-time keys ahead. Turn it off on hosts that clone running virtual machines.
     * @param refillBelow Under the paper's schemes, the percentage to which a full pool falls before it is refilled.
     * @param maxWait Under the paper's schemes, how long a request waits for a one-time key before it gets status 503.
     * @param maxLease Under the paper's schemes, the most keys in one lease. With 0 there are no leases.
     */
    record Keys(
            @DefaultValue("ecdsa-p256-sha256") String scheme,
            @Nullable KeyIsolation isolation,
            @DefaultValue("1") int workers,
            @DefaultValue("65536") int poolSize,
            @DefaultValue("60s") Duration lifetime,
            @DefaultValue("true") boolean precompute,
            @DefaultValue("100") int refillBelow,
            @DefaultValue("2s") Duration maxWait,
            @DefaultValue("100") int maxLease) {}

    /**
     * The daemon that has the keys when sporf.keys.isolation is process.
     *
     * @param socket Path of the Unix socket on which the daemon listens.
     * @param user User that the daemon must run as, by name or by number.
     * @param timeout How long the daemon may be silent before signed requests are refused.
     */
    record Daemon(
            @DefaultValue("/run/sporf/daemon.sock") String socket,
            @DefaultValue("sporf-daemon") String user,
            @DefaultValue("2s") Duration timeout) {}

    /**
     * When to quote.
     *
     * @param minInterval Least time between quotes.
     * @param refresh Time between quotes when no response waits for a seal.
     * @param maxStaleness Age of the newest epoch's attested time at which signed requests are refused.
     * @param retention How long a response's seal is kept.
     */
    record Epoch(
            @DefaultValue("50ms") Duration minInterval,
            @DefaultValue("5s") Duration refresh,
            @DefaultValue("20s") Duration maxStaleness,
            @DefaultValue("60s") Duration retention) {}

    /**
     * Signed server-sent events.
     *
     * @param heartbeat Time between heartbeats. Keep it well under the maximum age in clients' policies.
     */
    record Streams(@DefaultValue("10s") Duration heartbeat) {}

    /**
     * The proof resources.
     *
     * @param access Whether proofs are answered ahead of the application's filters, or through them.
     * @param maxMemory Memory for retained responses, past which old ones are forgotten early.
     * @param maxWaiting Number of requests that may wait for a proof, past which they get status 503. By default, two
     *     for each MB of heap, up to 4096.
     * @param linger How long a stopping server that has signed lately waits for one more request for a proof.
     */
    record Proofs(
            @DefaultValue("public") Access access,
            @DefaultValue("256MB") DataSize maxMemory,
            @Nullable Integer maxWaiting,
            @DefaultValue("2s") Duration linger) {}

    /**
     * Static resources.
     *
     * @param enabled Whether to attest the files in Spring MVC's static locations, and sporf.js.
     * @param excludes Path patterns that are served as before, without a proof.
     * @param scanInterval Pause between two looks for changed files.
     * @param maxFileSize Largest file that is attested.
     * @param maxMemory Memory for the attested files, past which the rest are served without a proof.
     */
    record Static(
            @DefaultValue("false") boolean enabled,
            @DefaultValue List<String> excludes,
            @DefaultValue("2s") Duration scanInterval,
            @DefaultValue("16MB") DataSize maxFileSize,
            @DefaultValue("256MB") DataSize maxMemory) {}

    enum Access {
        /** Answered ahead of Spring Security, with no session. */
        PUBLIC,

        /** Answered through the application's filter chain. */
        APPLICATION
    }

    enum Store {
        /** Each node has only its own proofs. */
        MEMORY,
        /** Proofs are also shared through the application's RedisConnectionFactory. */
        REDIS
    }

    SporfSettings toSettings(@Nullable SharedStore sharedStore) {
        SporfSettings.Builder settings = SporfSettings.builder();
        if (proofs.maxWaiting() != null) {
            settings.maxWaiting(proofs.maxWaiting());
        }
        return settings.sharedStore(sharedStore)
                .tpmDevice(textOrNull(tpm.device()))
                .webTemplate(tpm.webTemplate())
                .timeTemplate(tpm.timeTemplate())
                .timeUrls(time.urls())
                .imaLog(textOrNull(ima.log()))
                .enrolment(enrolment.enabled())
                .stateDir(Path.of(stateDir.strip()))
                .scheme(keys.scheme().strip())
                .isolation(keys.isolation())
                .daemonSocket(Path.of(daemon.socket().strip()))
                .daemonUser(daemon.user().strip())
                .daemonTimeout(daemon.timeout())
                .workers(keys.workers())
                .poolSize(keys.poolSize())
                .keyLifetime(keys.lifetime())
                .precompute(keys.precompute())
                .refillBelow(keys.refillBelow())
                .maxKeyWait(keys.maxWait())
                .maxLease(keys.maxLease())
                .minInterval(epoch.minInterval())
                .refresh(epoch.refresh())
                .maxStaleness(epoch.maxStaleness())
                .retention(epoch.retention())
                .maxProofMemory(proofs.maxMemory().toBytes())
                .linger(proofs.linger())
                .drainTimeout(drainTimeout)
                .heartbeat(streams.heartbeat())
                .maxBodySize(maxBodySize.toBytes())
                .onFailure(onFailure)
                .publicUrl(publicUrl)
                .puzzles(puzzles.toSettings())
                .build();
    }

    // A properties file keeps the spaces at the end of a line.
    private static @Nullable String textOrNull(@Nullable String value) {
        return value != null && StringUtils.hasText(value) ? value.strip() : null;
    }
}
