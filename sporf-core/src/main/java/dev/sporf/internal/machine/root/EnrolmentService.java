package dev.sporf.internal.machine.root;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/**
 * The server's half of enrolment: it offers the TPM's keys, and activates credentials. The TPM takes its work in order
 * and is given one credential at a time, so a quote never waits for more than one.
 */
public final class EnrolmentService {
    /** A discrete TPM can search for an RSA key's primes for minutes, so keys are derived before quoting starts. */
    private static final Duration DERIVATION_TIMEOUT = Duration.ofMinutes(5);

    /** Where Azure's paravisor keeps a confidential VM's report. */
    private static final int HCL_REPORT_INDEX = 0x01400001;

    private final TpmWorker worker;
    private final List<TpmEndorsementKey> endorsementKeys;
    private final Map<Role, TpmKey> attestationKeys;
    private final Optional<Bytes> intermediates;
    private final Optional<Bytes> hclReport;
    private final Semaphore turn = new Semaphore(1);

    /** An answer for HTTP. With another status than 200, its body is a problem document. */
    public record Reply(int status, JsonObject body) {
        private static Reply problem(int status, String detail) {
            return new Reply(status, new Problem(status, detail).toJson());
        }
    }

    private EnrolmentService(
            TpmWorker worker,
            List<TpmEndorsementKey> endorsementKeys,
            Map<Role, TpmKey> attestationKeys,
            Optional<Bytes> intermediates,
            Optional<Bytes> hclReport) {
        this.worker = worker;
        this.endorsementKeys = endorsementKeys;
        this.attestationKeys = attestationKeys;
        this.intermediates = intermediates;
        this.hclReport = hclReport;
    }

    static EnrolmentService open(TpmWorker worker, Map<Role, KeySource> sources, Set<Role> roles) throws IOException {
        List<TpmEndorsementKey> endorsementKeys = new ArrayList<>();
        for (EndorsementTemplate template : EndorsementTemplate.values()) {
            worker.run(connection -> TpmEndorsementKey.derive(connection, template), DERIVATION_TIMEOUT)
                    .ifPresent(endorsementKeys::add);
        }
        Map<Role, TpmKey> attestationKeys = new EnumMap<>(Role.class);
        for (Role role : roles) {
            attestationKeys.put(role, worker.run(requireNonNull(sources.get(role))::derive));
        }
        return new EnrolmentService(
                worker,
                endorsementKeys,
                attestationKeys,
                worker.run(NvMemory::readIntermediates, DERIVATION_TIMEOUT),
                worker.run(connection -> NvMemory.read(connection, HCL_REPORT_INDEX), DERIVATION_TIMEOUT));
    }

    public Offer offer() {
        Map<Role, Bytes> areas = new EnumMap<>(Role.class);
        attestationKeys.forEach((role, key) -> areas.put(role, key.area().encoded()));
        return new Offer(
                endorsementKeys.stream().map(TpmEndorsementKey::offered).toList(), areas, intermediates, hclReport);
    }

    /** A line for the log about each endorsement key, with the fingerprint that a verifier's user names. */
    public List<String> announcements() {
        return endorsementKeys.stream()
                .map(key -> "Enrolment is on. Endorsement key " + key.offered().fingerprint() + " (" + key.template()
                        + (key.offered().certificate().isPresent() ? ", with a" : ", no") + " certificate in the TPM)")
                .toList();
    }

    /** Has the TPM open a credential. This does not block, and the future does not fail. */
    public CompletableFuture<Reply> activate(ActivationChallenge challenge) {
        TpmKey subject = attestationKeys.get(challenge.role());
        Optional<TpmEndorsementKey> key = endorsementKeys.stream()
                .filter(candidate -> candidate.offered().fingerprint().equals(challenge.endorsementKey()))
                .findFirst();
        if (subject == null || key.isEmpty()) {
            return completedFuture(Reply.problem(404, "This server offers no such endorsement or attestation key."));
        }
        if (!turn.tryAcquire()) {
            return completedFuture(Reply.problem(503, "Another credential is being activated."));
        }
        return CompletableFuture.supplyAsync(
                () -> activate(key.get(), subject, challenge), task -> Threads.start("sporf-enrolment", task));
    }

    private Reply activate(TpmEndorsementKey key, TpmKey subject, ActivationChallenge challenge) {
        try {
            return worker.run(connection -> key.activate(connection, subject, challenge))
                    .map(secret -> new Reply(200, new JsonObject().put("secret", secret)))
                    .orElseGet(() -> Reply.problem(400, "The credential was not made for this TPM's keys."));
        } catch (IOException e) {
            return Reply.problem(
                    500,
                    "The TPM cannot activate a credential: " + e.getMessage()
                            + ". If it was reset since the server started, restart the server.");
        } finally {
            turn.release();
        }
    }
}
