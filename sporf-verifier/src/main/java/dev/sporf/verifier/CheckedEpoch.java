package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.Machine;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An epoch whose attestations have passed under a policy. What depends on the request or on the time is checked at each use. */
record CheckedEpoch(Epoch epoch, Party web, Party clock, Policy policy) {
    static final String CHECK_CLOCKS =
            "Check this machine's clock and the time server's; if both are right, something old was replayed";

    /** A machine whose attestation has passed, the logs that were appraised, and the release that they show. */
    record Party(
            Machine machine,
            RunId run,
            QuoteInfo quote,
            Map<LogName, AppraisedLog> logs,
            Optional<ListedRelease> release) {
        boolean isSameRunAs(Party other) {
            return machine.key().equals(other.machine.key())
                    && run.equals(other.run)
                    && quote.isSameBootAs(other.quote);
        }

        TrustRoot root() {
            return switch (machine.root()) {
                case SOFTWARE -> TrustRoot.SOFTWARE;
                case FIRST_USE -> TrustRoot.FIRST_USE;
                case TPM -> TrustRoot.TPM;
                case CONFIDENTIAL_VM -> TrustRoot.CONFIDENTIAL_VM;
            };
        }
    }

    Duration maxAge() {
        return policy.maxAge();
    }

    Instant time() {
        return Instant.ofEpochMilli(epoch.time().unixMillis());
    }

    boolean isFreshAt(Instant now) {
        return !now.isAfter(time().plus(maxAge()));
    }

    CheckedEpoch requireFreshAt(Instant now) throws RejectedException {
        if (!isFreshAt(now)) {
            throw new RejectedException(
                    Reason.STALE,
                    describeAge(now) + ". The server's time source had stalled, or an old proof was replayed");
        }
        return this;
    }

    String describeAge(Instant now) {
        return "the epoch's attested time, " + time() + ", is more than " + maxAge().toSeconds() + " s before " + now;
    }

    CheckedEpoch requireNotAheadOf(Instant clock) throws RejectedException {
        Ahead.check("the epoch", time(), clock);
        return this;
    }

    void requireSpeaksFor(Target target) throws RejectedException {
        requireSpeaksFor(target.origin());
    }

    void requireSpeaksFor(String origin) throws RejectedException {
        requireSpeaksFor(web.machine(), origin);
        // A listed time server serves the whole policy, but an issuer's word holds for its own origins alone.
        if (clock.machine().issuer().isPresent()) {
            requireSpeaksFor(clock.machine(), origin);
        }
    }

    private static void requireSpeaksFor(Machine machine, String origin) throws RejectedException {
        if (!machine.speaksFor(origin)) {
            String remedy = machine.issuer().isPresent()
                    ? "certify it for that origin"
                    : "add that to its origins in the policy";
            throw new RejectedException(
                    Reason.WRONG_ORIGIN,
                    Text.printable(machine.name()) + " may not speak for " + Text.printable(origin) + ". If it should, "
                            + remedy);
        }
    }

    boolean includes(Inclusion inclusion, Hash leaf) {
        return inclusion.proves(leaf, epoch.size(), epoch.root());
    }

    TrustRoot root() {
        return web.root().weaker(clock.root());
    }

    Measured measured() {
        if (web.release().flatMap(ListedRelease::image).isPresent()) {
            return Measured.IMAGE;
        } else if (web.logs().containsKey(LogName.IMA)) {
            return Measured.KERNEL;
        }
        return web.logs().containsKey(LogName.APPLICATION) ? Measured.SELF : Measured.NONE;
    }

    /** Adds the logs that a receipt needs for this epoch, unless a longer one is there. */
    void addLogsTo(Map<RunId, Map<LogName, AppraisedLog>> runs) {
        for (Party party : List.of(web, clock)) {
            party.logs()
                    .forEach((name, log) -> runs.computeIfAbsent(party.run(), run -> new EnumMap<>(LogName.class))
                            .merge(name, log, (one, other) -> one.count() >= other.count() ? one : other));
        }
    }
}
