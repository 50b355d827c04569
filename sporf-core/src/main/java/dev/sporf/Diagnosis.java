package dev.sporf;

import dev.sporf.internal.epoch.EpochMaker;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.machine.ServedCertificates;
import dev.sporf.internal.machine.time.TimeServerState;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads how the loop in this process is doing, and puts into words the troubles that raise no error. */
final class Diagnosis {
    /** What a slow TPM needs for a quote. */
    private static final Duration LONG_QUOTE = Duration.ofSeconds(1);

    private static final int NEARLY_FULL_PERCENT = 80;

    private Diagnosis() {}

    static LoopStatus of(Node node, @Nullable RunningLoop session) {
        EpochMaker epochs = node.epochs();
        return new LoopStatus(
                Optional.empty(),
                quoting(node, session),
                time(node, session),
                new LoopStatus.Keys(
                        epochs.engine(),
                        epochs.isBeginningRun(),
                        epochs.pool(),
                        node.signer().signatures()),
                new LoopStatus.Store(
                        node.fleet().map(Fleet::storeName).orElse("memory"),
                        node.fleet().flatMap(Fleet::trouble),
                        node.store().retainedLeaves(),
                        node.store().waiting()),
                session == null ? "" : delay(node, session),
                warnings(node, session));
    }

    private static LoopStatus.Quoting quoting(Node node, @Nullable RunningLoop session) {
        return new LoopStatus.Quoting(
                session == null ? "none" : session.root().description(),
                session != null && session.root().isSoftware(),
                node.epochs().made(),
                node.signer().epochAge(),
                session == null
                        ? Optional.of("Sporf is not running")
                        : session.loop().trouble());
    }

    private static LoopStatus.Time time(Node node, @Nullable RunningLoop session) {
        List<TimeServerState> servers =
                session == null ? List.of() : session.time().servers();
        String source = servers.stream()
                .filter(TimeServerState::inUse)
                .map(server -> server.url().toString())
                .findFirst()
                .orElse(node.settings().root().timeUrls().isEmpty() ? "this process" : "none");
        return new LoopStatus.Time(
                source,
                servers.stream().flatMap(server -> server.trouble().stream()).toList(),
                session == null ? Optional.empty() : session.time().trouble());
    }

    /** What the next fresh epoch is waiting for, while nothing has failed yet. */
    private static String delay(Node node, RunningLoop session) {
        Duration busyFor = session.loop().busyFor();
        if (busyFor.compareTo(LONG_QUOTE) > 0) {
            return "The TPM has not answered for " + busyFor.toMillis() + " ms";
        }
        return node.settings().root().timeUrls().isEmpty()
                ? "The next quote is under way"
                : "The time server (sporf.time.url) has given no newer time";
    }

    /** A time server has no health of its own to show this in. */
    private static Optional<String> expiry(TimeServerState server, Instant now) {
        try {
            return server.reading()
                    .flatMap(reading -> reading.time().attestation().certificate())
                    .flatMap(envelope -> ServedCertificates.warning(MachineCertificate.in(envelope), now));
        } catch (MalformedException e) {
            return Optional.of("The certificate of " + server.url() + " is damaged: " + e.getMessage());
        }
    }

    private static List<String> warnings(Node node, @Nullable RunningLoop session) {
        List<String> warnings = new ArrayList<>(node.epochs().disruptions());
        if (session != null) {
            session.time().warning().ifPresent(warnings::add);
            warnings.addAll(session.certificates().warnings());
            Instant now = node.settings().root().clock().instant();
            session.time().servers().forEach(server -> expiry(server, now).ifPresent(warnings::add));
        }
        node.epochs().pool().trouble().ifPresent(cause -> warnings.add("A key worker died of " + cause));
        if (node.store().waiting() >= node.settings().epochs().maxWaiting()) {
            warnings.add("Every place to wait for a seal is taken (sporf.proofs.max-waiting)");
        }
        double proofBytes = (double) node.store().retainedLeaves() * MerkleTree.BYTES_PER_LEAF;
        if (100 * proofBytes / node.settings().epochs().maxProofMemory() >= NEARLY_FULL_PERCENT) {
            warnings.add("Proofs take over " + NEARLY_FULL_PERCENT
                    + "% of sporf.proofs.max-memory, past which responses are forgotten early");
        }
        return List.copyOf(warnings);
    }
}
