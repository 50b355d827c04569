package dev.sporf;

import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.policy.PolicyWatch;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a {@link Sporf} is doing at one moment. Counts run from its creation, across stops and starts. */
public final class SporfStatus {
    private final boolean started;
    private final boolean signing;
    private final OnFailure onFailure;
    private final long refused;
    private final LoopStatus loop;
    private final PuzzleStatus puzzles;
    private final PolicyWatch.Status policy;

    SporfStatus(Frontend frontend) {
        loop = frontend.backend().status();
        started = frontend.gate().isOpen() && !frontend.door().isShut();
        signing = started && frontend.backend().signer().isFresh();
        onFailure = frontend.settings().web().onFailure();
        refused = frontend.gate().refused();
        puzzles = frontend.puzzles().status();
        policy = frontend.policy().status();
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
        if (loop.keys().beingMade()) {
            return Optional.of(
                    "Sporf is making the keys of a new run, which can take minutes under the paper's schemes");
        }
        if (!started) {
            return Optional.of("Sporf is stopping, or has not started");
        }
        if (loop.outage().isPresent()) {
            return loop.outage();
        }
        String cause = quoteTrouble().or(this::timeTrouble).orElse(loop.delay());
        return Optional.of("No quote is fresh (sporf.epoch.max-staleness): " + cause);
    }

    /** {@return what is amiss but does not stop it signing, in words, such as a clock that has lately jumped, or a policy that is about to expire} */
    public List<String> warnings() {
        return Stream.concat(loop.warnings().stream(), policy.warnings().stream())
                .toList();
    }

    /** {@return the sequence of the signed policy that it serves; empty if it serves none} */
    public Optional<Long> policySequence() {
        return policy.term().map(PolicyTerm::sequence);
    }

    /** {@return when the signed policy that it serves expires; empty if it serves none} */
    public Optional<Instant> policyExpiry() {
        return policy.term().map(PolicyTerm::expires);
    }

    /** {@return what becomes of a request to a signed route while it is not signing} */
    public OnFailure onFailure() {
        return onFailure;
    }

    /** {@return what quotes, in words} */
    public String root() {
        return loop.quoting().root();
    }

    /** {@return whether the development root is in use, which proves nothing about hardware} */
    public boolean isSoftwareRoot() {
        return loop.quoting().softwareRoot();
    }

    /** {@return the code that makes one-time keys, in words} */
    public String engine() {
        return loop.keys().engine();
    }

    /**
     * {@return what really protects the keys, in words} It starts with the {@link KeyIsolation} that is in force, and
     * names each safeguard that this host does not allow.
     */
    public String keyProtection() {
        return loop.keys().pool().protection();
    }

    /** {@return the URL of the time server in use, or "this process"} */
    public String timeSource() {
        return loop.time().source();
    }

    /** {@return for each time server that fails, in use or not, its URL and the cause, in words} */
    public List<String> failingTimeServers() {
        return loop.time().failingServers();
    }

    /** {@return the age of the newest epoch's attested time; empty when there is no run} */
    public Optional<Duration> epochAge() {
        return loop.quoting().epochAge();
    }

    /** {@return why the last quote failed; empty when it succeeded} */
    public Optional<String> quoteTrouble() {
        return loop.quoting().trouble();
    }

    /** {@return why the last attempt to get the time failed; empty when it succeeded} */
    public Optional<String> timeTrouble() {
        return loop.time().trouble();
    }

    /** {@return where proofs are kept: "memory", or the shared store's name} */
    public String store() {
        return loop.store().name();
    }

    /** {@return why this node's proofs do not reach the shared store; empty while they do} It signs all the same. */
    public Optional<String> storeTrouble() {
        return loop.store().trouble();
    }

    /** {@return the one-time keys that are ready} */
    public int poolAvailable() {
        return loop.keys().pool().available();
    }

    /** {@return the one-time keys that the pool can hold} */
    public int poolCapacity() {
        return loop.keys().pool().capacity();
    }

    /** {@return the signatures that found the pool empty} */
    public long keysMadeInLine() {
        return loop.keys().pool().madeInLine();
    }

    /** {@return the epochs that were quoted} */
    public long epochs() {
        return loop.quoting().epochs();
    }

    /** {@return the responses that were signed} */
    public long signedResponses() {
        return loop.keys().signatures();
    }

    /** {@return the requests to signed routes that came while Sporf could not sign} */
    public long refusedRequests() {
        return refused;
    }

    /** {@return how the puzzles are doing} */
    public PuzzleStatus puzzles() {
        return puzzles;
    }

    /** {@return the leaves whose proofs are kept} */
    public long retainedLeaves() {
        return loop.store().retainedLeaves();
    }

    /** {@return the requests that wait for a seal} */
    public int waitingForSeal() {
        return loop.store().waiting();
    }
}
