package dev.sporf.verifier.internal.policy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a unified kernel image measures. The values count only together: any other kernel can extend the later PCRs with
 * the same digests, and only PCR 4 rules that out.
 *
 * @param uki its Authenticode hash, with which the firmware extends PCR 4
 * @param kernel that of the kernel in it, which follows when the stub has the firmware load it
 * @param pcrs the allowed values of each of {@link #PCRS}
 */
public record ListedImage(Hash uki, Optional<Hash> kernel, Map<Integer, Set<Hash>> pcrs) {
    public static final List<Integer> PCRS = List.of(8, 9, 11, 12, 13, 14);

    /** PCR 4 once the firmware has marked the start of a boot option, as most does. */
    public static final Hash USUAL_PREFIX = BootLog.extend(
            BootLog.extend(Hash.ZERO, Sha256.of("Calling EFI Application from Boot Option".getBytes(US_ASCII))),
            BootLog.SEPARATOR);

    /** That, and what firmware leaves that writes only the separator. Neither holds a program. */
    public static final List<Hash> BARE_PREFIXES = List.of(USUAL_PREFIX, BootLog.extend(Hash.ZERO, BootLog.SEPARATOR));

    public ListedImage {
        pcrs = Multimaps.copyOf(new TreeMap<>(pcrs));
    }

    /** The allowed values of all its PCRs, on platforms that have one of these in PCR 4 when they start it. */
    public SortedMap<Integer, Set<Hash>> after(Collection<Hash> prefixes) {
        Set<Hash> programs = new LinkedHashSet<>();
        for (Hash prefix : prefixes) {
            Hash started = BootLog.extend(prefix, uki);
            programs.add(started);
            kernel.ifPresent(digest -> programs.add(BootLog.extend(started, digest)));
        }
        SortedMap<Integer, Set<Hash>> all = new TreeMap<>(pcrs);
        all.put(BootLog.PROGRAM_PCR, programs);
        return all;
    }

    static ListedImage read(JsonValue json) {
        Spelling.refuseUnknownFields(json, "uki", "kernel", "pcrs");
        Hash uki = json.get("uki").text(BaselineReader::parsePcrValue);
        Optional<Hash> kernel = json.find("kernel").map(digest -> digest.text(BaselineReader::parsePcrValue));
        Map<Integer, Set<Hash>> pcrs = BaselineReader.readPcrs(json.get("pcrs"));
        if (!pcrs.keySet().equals(Set.copyOf(PCRS))) {
            throw json.get("pcrs").malformed("expected exactly the PCRs " + PCRS);
        }
        return new ListedImage(uki, kernel, pcrs);
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("uki", uki)
                .putIfPresent("kernel", kernel.orElse(null))
                .put("pcrs", pcrs);
    }
}
