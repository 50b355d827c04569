package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.appraisal.BootAggregate;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes boots and pins out of a baseline. */
public final class BootEdits {
    private BootEdits() {}

    public static AllowedBoot find(Baseline baseline, String name) {
        List<String> known =
                baseline.boot().boots().stream().map(AllowedBoot::name).toList();
        return baseline.boot()
                .find(name)
                .orElseThrow(() -> new EditException("there is no boot " + Words.quoted(name)
                        + (known.isEmpty() ? "" : "; there are " + Words.names(known))));
    }

    public static Baseline without(Baseline baseline, String name) {
        List<AllowedBoot> boots = new ArrayList<>(baseline.boot().boots());
        boots.remove(find(baseline, name));
        if (boots.isEmpty() && !Weaknesses.pinsKernel(baseline)) {
            throw new EditException(Words.quoted(name) + " is the last boot, and without it any kernel would pass."
                    + " Add the new one first, or pin PCRs with enroll --pcrs");
        }
        return baseline.withBoot(baseline.boot().withBoots(boots));
    }

    /** A listed {@code boot_aggregate} would go on pinning it, so any that the quote bears out is then allowed. */
    public static Baseline unpin(Baseline baseline, Collection<Integer> indexes) {
        Map<Integer, Set<Hash>> pins = new HashMap<>(baseline.pcrs());
        for (int index : indexes) {
            if (pins.remove(index) == null) {
                throw new EditException("PCR " + index + " is not pinned");
            }
        }
        boolean inAggregate =
                baseline.log(LogName.IMA).isPresent() && indexes.stream().anyMatch(index -> index < BootAggregate.PCRS);
        return baseline.withPcrs(pins).withBoot(inAggregate ? baseline.boot().withQuotedAggregate() : baseline.boot());
    }
}
