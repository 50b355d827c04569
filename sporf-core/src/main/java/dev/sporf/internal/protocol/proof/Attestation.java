package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What a machine says about itself, not yet checked.
 *
 * @param machine the hash of the attestation key
 * @param imaCount how many IMA entries replay to PCR 10; absent on a host without IMA
 */
public record Attestation(
        Hash machine, RunId run, Quote quote, OptionalLong imaCount, long applicationCount, Hash applicationHead) {

    private static final Pattern PCR_INDEX = Pattern.compile("0|[1-9][0-9]{0,3}");

    /** What the quote must carry to bind a payload to this run and its application log. */
    public static Hash qualifyingData(String label, RunId run, Hash applicationHead, byte[] payload) {
        Encoder data = new Encoder().str(label).raw(run.bytes()).hash(applicationHead);
        return Sha256.of(data.raw(payload).toArray());
    }

    public static Attestation read(JsonValue json) {
        Quote quote =
                new Quote(json.get("attest").base64(), json.get("signature").base64(), readPcrs(json.get("pcrs")));
        JsonValue logs = json.get("logs");
        OptionalLong imaCount = logs.find("ima")
                .map(ima -> OptionalLong.of(ima.get("count").number()))
                .orElse(OptionalLong.empty());
        JsonValue application = logs.get("application");
        return new Attestation(
                json.get("machine").hash(),
                json.get("run").text(RunId::new),
                quote,
                imaCount,
                application.get("count").number(),
                application.get("head").hash());
    }

    /** How many entries of a log this attestation covers; absent when the machine has no such log. */
    public OptionalLong count(LogName log) {
        return log == LogName.IMA ? imaCount : OptionalLong.of(applicationCount);
    }

    public JsonObject toJson() {
        JsonObject logs = new JsonObject();
        imaCount.ifPresent(count -> logs.put("ima", new JsonObject().put("count", count)));
        logs.put("application", new JsonObject().put("count", applicationCount).put("head", applicationHead));
        return new JsonObject()
                .put("machine", machine)
                .put("run", run)
                .put("attest", quote.attest())
                .put("signature", quote.signature())
                .put("pcrs", quote.pcrs())
                .put("logs", logs);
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
