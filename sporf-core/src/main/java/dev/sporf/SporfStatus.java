package dev.sporf;

import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.shared.Fleet;
import dev.sporf.internal.time.TimeServerState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link Sporf} is doing at one moment. Counts run from its creation, across stops and starts. */
public final class SporfStatus {
    private final boolean started;
    private final boolean signing;
    private final OnFailure onFailure;
    private final String root;
    private final boolean softwareRoot;
    private final String engine;
    private final boolean makingKeys;
    private final String timeSource;
    private final List<String> failingTimeServers;
    private final Optional<Duration> epochAge;
    private final Optional<String> quoteTrouble;
    private final Optional<String> timeTrouble;
    private final String store;
    private final Optional<String> storeTrouble;
    private final PoolStatus pool;
    private final long epochs;
    private final long signed;
    private final long refused;
    private final long retained;
    private final int waiting;
    private final String delay;
    private final List<String> warnings;

    SporfStatus(Node node, @Nullable Session session) {
        started = node.gate().isOpen();
        signing = started && node.signer().isFresh();
        onFailure = node.settings().onFailure();
        root = session == null ? "none" : session.root().description();
        softwareRoot = session != null && session.root().isSoftware();
        engine = node.epochs().engine();
        makingKeys = node.epochs().isBeginningRun();
        List<TimeServerState> timeServers =
                session == null ? List.of() : session.time().servers();
        timeSource = timeServers.stream()
                .filter(TimeServerState::inUse)
                .map(server -> server.url().toString())
                .findFirst()
                .orElse(node.settings().timeUrls().isEmpty() ? "this process" : "none");
        failingTimeServers = timeServers.stream()
                .flatMap(server -> server.trouble().stream())
                .toList();
        epochAge = node.signer().epochAge();
        quoteTrouble = session == null
                ? Optional.of("Sporf is not running")
                : session.loop().trouble();
        timeTrouble = session == null ? Optional.empty() : session.time().trouble();
        store = node.fleet().map(Fleet::storeName).orElse("memory");
        storeTrouble = node.fleet().flatMap(Fleet::trouble);
        pool = node.epochs().pool();
        epochs = node.epochs().made();
        signed = node.signer().signatures();
        refused = node.gate().refused();
        retained = node.store().retainedLeaves();
        waiting = node.store().waiting();
        delay = session == null ? "" : Diagnosis.delay(node, session);
        warnings = Diagnosis.warnings(node);
    }

    /** {@return whether a request to a signed route would be let in now} */
    public boolean isSigning() {
        return signing;
    }

    /** {@return whether it has started, and has not begun to stop} */
    public boolean isStarted() {
        return started;
    }

    /** {@return why it is not signing, in words; empty while it is} */
    public Optional<String> whyNotSigning() {
        if (signing) {
            return Optional.empty();
        }
        if (makingKeys) {
            return Optional.of(
                    "Sporf is making the keys of a new run, which can take minutes under the paper's schemes");
        }
        if (!started) {
            return Optional.of("Sporf is stopping, or has not started");
        }
        String cause = quoteTrouble.or(() -> timeTrouble).orElse(delay);
        return Optional.of("No quote is fresh (sporf.epoch.max-staleness): " + cause);
    }

    /** {@return what is amiss but does not stop it signing, in words, such as a clock that has lately jumped} */
    public List<String> warnings() {
        return warnings;
    }

    /** {@return what becomes of a request to a signed route while it is not signing} */
    public OnFailure onFailure() {
        return onFailure;
    }

    /** {@return what quotes, in words} */
    public String root() {
        return root;
    }

    /** {@return whether the development root is in use, which proves nothing about hardware} */
    public boolean isSoftwareRoot() {
        return softwareRoot;
    }

    /** {@return the code that makes one-time keys, in words} */
    public String engine() {
        return engine;
    }

    /** {@return the URL of the time server in use, or "this process"} */
    public String timeSource() {
        return timeSource;
    }

    /** {@return for each time server that fails, in use or not, its URL and the cause, in words} */
    public List<String> failingTimeServers() {
        return failingTimeServers;
    }

    /** {@return the age of the newest epoch's attested time; empty when there is no run} */
    public Optional<Duration> epochAge() {
        return epochAge;
    }

    /** {@return why the last quote failed; empty when it succeeded} */
    public Optional<String> quoteTrouble() {
        return quoteTrouble;
    }

    /** {@return why the last attempt to get the time failed; empty when it succeeded} */
    public Optional<String> timeTrouble() {
        return timeTrouble;
    }

    /** {@return where proofs are kept: "memory", or the shared store's name} */
    public String store() {
        return store;
    }

    /** {@return why this node's proofs do not reach the shared store; empty while they do} It signs all the same. */
    public Optional<String> storeTrouble() {
        return storeTrouble;
    }

    /** {@return the one-time keys that are ready} */
    public int poolAvailable() {
        return pool.available();
    }

    /** {@return the one-time keys that the pool can hold} */
    public int poolCapacity() {
        return pool.capacity();
    }

    /** {@return the signatures that found the pool empty} */
    public long keysMadeInLine() {
        return pool.madeInLine();
    }

    /** {@return the epochs that were quoted} */
    public long epochs() {
        return epochs;
    }

    /** {@return the responses that were signed} */
    public long signedResponses() {
        return signed;
    }

    /** {@return the requests to signed routes that came while Sporf could not sign} */
    public long refusedRequests() {
        return refused;
    }

    /** {@return the leaves whose proofs are kept} */
    public long retainedLeaves() {
        return retained;
    }

    /** {@return the requests that wait for a seal} */
    public int waitingForSeal() {
        return waiting;
    }
}
