package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What a machine says about itself, not yet checked.
 *
 * @param machine the hash of the attestation key
 * @param logs a claim for each log that the machine has
 * @param certificate of the attestation key, which no quote covers
 */
public record Attestation(
        Hash machine, RunId run, Quote quote, Map<LogName, LogClaim> logs, Optional<Envelope> certificate) {

    private static final Pattern PCR_INDEX = Pattern.compile("0|[1-9][0-9]{0,3}");

    public Attestation {
        logs = Collections.unmodifiableMap(new EnumMap<>(logs));
    }

    public static Attestation of(Hash machine, RunId run, Quote quote, List<LogClaim> claims) {
        Map<LogName, LogClaim> logs = new EnumMap<>(LogName.class);
        claims.forEach(claim -> logs.put(claim.name(), claim));
        return new Attestation(machine, run, quote, logs, Optional.empty());
    }

    public Attestation with(Optional<Envelope> ofKey) {
        return new Attestation(machine, run, quote, logs, ofKey);
    }

    /** What the quote must carry to bind a payload to this run and its application log. */
    public static Hash qualifyingData(String label, RunId run, Hash applicationHead, byte[] payload) {
        Encoder data = new Encoder().str(label).raw(run.bytes()).hash(applicationHead);
        return Sha256.of(data.raw(payload).toArray());
    }

    public static Attestation read(JsonValue json) {
        Quote quote =
                new Quote(json.get("attest").base64(), json.get("signature").base64(), readPcrs(json.get("pcrs")));
        JsonValue logs = json.get("logs");
        List<LogClaim> claims = new ArrayList<>();
        for (LogName name : LogName.values()) {
            if (name.pcr().isPresent()) {
                logs.find(name.toString())
                        .ifPresent(log -> claims.add(
                                LogClaim.quoted(name, log.get("count").number(), quote.pcrs())));
            } else if (name == LogName.APPLICATION || logs.find(name.toString()).isPresent()) {
                JsonValue log = logs.get(name.toString());
                claims.add(LogClaim.stated(
                        name, log.get("count").number(), log.get("head").hash()));
            }
        }
        return of(json.get("machine").hash(), json.get("run").text(RunId::new), quote, claims)
                .with(json.find("certificate").map(found -> Envelope.read(found, MachineCertificate.PAYLOAD_TYPE)));
    }

    /** Reads a later attestation. One that names no machine is a new quote of this one's state. */
    Attestation readNext(JsonValue json) {
        if (json.find("machine").isPresent()) {
            return read(json);
        }
        Quote next =
                new Quote(json.get("attest").base64(), json.get("signature").base64(), quote.pcrs());
        return new Attestation(machine, run, next, logs, certificate);
    }

    /** What it says of a log. Of one that the machine lacks, it counts no entries. */
    public LogClaim log(LogName name) {
        return logs.getOrDefault(name, new LogClaim(name, 0, Optional.empty()));
    }

    /** How many entries of a log this attestation covers; absent when the machine has no such log. */
    public OptionalLong count(LogName name) {
        return logs.containsKey(name) ? OptionalLong.of(log(name).count()) : OptionalLong.empty();
    }

    /** The head that the quote's qualifying data binds. */
    public Hash applicationHead() {
        return log(LogName.APPLICATION).head().orElseThrow();
    }

    public JsonObject toJson() {
        JsonObject claims = new JsonObject();
        logs.forEach((name, claim) -> {
            JsonObject log = new JsonObject().put("count", claim.count());
            claims.put(
                    name.toString(),
                    name.pcr().isPresent() ? log : log.put("head", claim.head().orElseThrow()));
        });
        return new JsonObject()
                .put("machine", machine)
                .put("run", run)
                .put("attest", quote.attest())
                .put("signature", quote.signature())
                .put("pcrs", quote.pcrs())
                .put("logs", claims)
                .putIfPresent("certificate", certificate.map(Envelope::toJson).orElse(null));
    }

    /** All that {@link #readNext} needs while the machine's state is the same. */
    JsonObject quoteToJson() {
        return new JsonObject().put("attest", quote.attest()).put("signature", quote.signature());
    }

    private static SortedMap<Integer, Hash> readPcrs(JsonValue json) {
        SortedMap<Integer, Hash> pcrs = new TreeMap<>();
        json.fields().forEach((index, value) -> {
            if (!PCR_INDEX.matcher(index).matches()) {
                throw value.malformed("expected a PCR's number as the name");
            }
            pcrs.put(Integer.parseInt(index), value.hash());
        });
        return pcrs;
    }
}
