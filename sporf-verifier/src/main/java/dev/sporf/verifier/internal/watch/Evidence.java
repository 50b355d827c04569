package dev.sporf.verifier.internal.watch;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.MessageSignature;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A rejected exchange in the form of a receipt, with whatever proofs and logs its server gives, all unchecked. */
final class Evidence {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Deadline deadline = Deadline.after(TIMEOUT);
    private final JsonObject receipt = new JsonObject().put("version", 1);
    private final Map<RunId, Map<LogName, LogReplay>> logs = new LinkedHashMap<>();

    private Evidence() {}

    static JsonObject gather(HttpRequest sent, Fetched answer, ProofClient server) {
        // The operator's own fields may be credentials, and with the salt they could be guessed.
        Fields ours = Fields.of(sent.headers().map())
                .only(name -> Stream.of(Protocol.NONCE, Binding.FIELD).anyMatch(name::equalsIgnoreCase));
        Fields theirs = Fields.of(answer.headers().map())
                .only(name -> !name.equals("set-cookie") && !FieldKinds.isCredential(name));
        Request request = new Request(sent.method(), Target.of(sent.uri()), ours);
        Evidence evidence = new Evidence();
        evidence.receipt
                .put("request", request.toJson())
                .put("response", new Response(answer.status(), theirs, answer.body()).toJson());
        try {
            evidence.addProofs(request.target(), theirs, server);
        } catch (FetchException | MalformedException e) {
            evidence.receipt.put("incomplete", e.getMessage());
        }
        return evidence.withLogs();
    }

    private void addProofs(Target target, Fields fields, ProofClient server) throws FetchException {
        Optional<MessageSignature> signature = MessageSignature.find(fields, Protocol.TAG);
        Optional<AttestUrl> where = signature
                .flatMap(any -> fields.find(Protocol.ATTEST_URL))
                .map(url -> AttestUrl.parse(url, target))
                .filter(url -> url.base().origin().equals(target.origin()));
        if (where.isEmpty()) {
            return;
        }
        ProofClient proofs = new ProofClient(server.http(), where.get().base().toUri(), server.credentials());
        KeyProof key =
                proofs.keyProof(signature.orElseThrow().keyId(), deadline).proof();
        receipt.put("keyProof", key.toJson());
        addLogs(key.epoch(), proofs);
        Seal seal = new SealBatcher()
                .fetch(proofs, where.get().run(), where.get().leaf(), Optional.of(key.epoch()), deadline)
                .proof();
        receipt.put("seal", seal.toJson());
        addLogs(seal.epoch(), proofs);
    }

    private void addLogs(Epoch epoch, ProofClient proofs) throws FetchException {
        for (Attestation attestation : List.of(epoch.attestation(), epoch.time().attestation())) {
            Map<LogName, LogReplay> ofRun =
                    logs.computeIfAbsent(attestation.run(), run -> new EnumMap<>(LogName.class));
            for (LogName name : LogName.values()) {
                if (attestation.count(name).isPresent()) {
                    LogReplay known = ofRun.getOrDefault(name, LogReplay.EMPTY);
                    ofRun.put(name, proofs.log(attestation.run(), attestation.log(name), known, deadline));
                }
            }
        }
    }

    private JsonObject withLogs() {
        JsonObject measurements = new JsonObject();
        logs.forEach((run, ofRun) -> {
            JsonObject encoded = new JsonObject();
            ofRun.forEach((name, log) -> encoded.put(name.toString(), log.encoded()));
            measurements.put(run.hex(), encoded);
        });
        return receipt.put("measurements", measurements);
    }
}
