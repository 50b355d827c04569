package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.machine.root.SoftwareKey;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A machine whose state a test sets, and which then attests to it. */
final class Host {
    SoftwareKey key = SoftwareKey.generate();
    RunId run = RunId.random();
    long resetCount;
    long restartCount;
    boolean hasIma = true;
    boolean quotesPcr10 = true;
    volatile Optional<Envelope> certificate = Optional.empty();
    OptionalLong claimedImaCount = OptionalLong.empty();
    Optional<LogEntry> boot = Optional.empty();
    final SortedMap<Integer, Hash> pcrs = new TreeMap<>(Map.of(7, hash("boot")));
    final List<LogEntry> ima = new CopyOnWriteArrayList<>(List.of(entry("/usr/bin/service")));
    final List<LogEntry> application = new CopyOnWriteArrayList<>(List.of(entry("shop.jar")));

    static Hash hash(String text) {
        return Sha256.of(text.getBytes(UTF_8));
    }

    static LogEntry entry(String name) {
        return LogEntry.of(name, hash(name));
    }

    static LogEntry violation(String name) {
        byte[] bytes = entry(name).bytes();
        Arrays.fill(bytes, 4, 24, (byte) 0);
        return new LogReader(bytes).next();
    }

    static byte[] encode(List<LogEntry> entries) {
        Encoder out = new Encoder();
        entries.forEach(entry -> out.raw(entry.bytes()));
        return out.toArray();
    }

    Attestation attest(String label, byte[] payload) {
        SortedMap<Integer, Hash> quoted = new TreeMap<>(pcrs);
        if (quotesPcr10) {
            quoted.put(10, head(ima));
        }
        Hash head = head(application);
        Quote quote =
                key.quote(Attestation.qualifyingData(label, run, head, payload), quoted, resetCount, restartCount);
        List<LogClaim> claims =
                new ArrayList<>(List.of(LogClaim.stated(LogName.APPLICATION, application.size(), head)));
        if (hasIma) {
            claims.add(LogClaim.quoted(LogName.IMA, claimedImaCount.orElse(ima.size()), quoted));
        }
        boot.ifPresent(entry -> claims.add(LogClaim.stated(LogName.BOOT, 1, entry.extend(Hash.ZERO))));
        return Attestation.of(Sha256.of(key.publicKey().toArray()), run, quote, claims)
                .with(certificate);
    }

    JsonObject logs() {
        return new JsonObject()
                .putIfPresent("boot", boot.map(entry -> Bytes.of(entry.bytes())).orElse(null))
                .put("ima", Bytes.of(encode(ima)))
                .put("application", Bytes.of(encode(application)));
    }

    private static Hash head(List<LogEntry> entries) {
        Hash head = Hash.ZERO;
        for (LogEntry entry : entries) {
            head = entry.extend(head);
        }
        return head;
    }
}
